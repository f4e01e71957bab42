package dev.decant.faults;

import java.io.Serializable;

/**
 * Something that a process is about to do to HDFS. It waits for the test's answer.
 *
 * @param name the last part of the path; of a rename, both
 * @param partition of the task, or -1 in the driver
 */
record Step(long pid, Action action, String name, int partition, int attempt)
    implements Serializable {
  enum Action {
    CREATE,
    /** Some of a task's bytes are on the DataNodes, and its file is open. */
    WRITE,
    /** A task has closed all its files, and has not yet told the driver. */
    END_TASK,
    RENAME,
    DELETE
  }

  boolean is(Action kind, int task) {
    return action == kind && partition == task;
  }

  boolean inDriver() {
    return partition < 0;
  }

  /** No step before this one can change the target. */
  boolean startsPublishing() {
    return action == Action.CREATE && name.equals("journal.json.draft");
  }

  /** Ends the process as {@code kill -9} does. */
  void kill() {
    ProcessHandle.current()
        .descendants()
        .filter(process -> process.pid() == pid)
        .findFirst()
        .orElseThrow()
        .destroyForcibly();
  }
}
