package dev.decant.faults;

import static dev.decant.faults.Step.Action.CREATE;
import static dev.decant.faults.Step.Action.END_TASK;
import static dev.decant.faults.Step.Action.WRITE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.decant.faults.Job.Kind;
import dev.decant.testing.TestHdfs;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Executors, tasks and DataNodes that fail while a job writes. */
@ExtendWith(Cluster.Shared.class)
class MachinesIT {
  private static final int LAST = Job.TASKS - 1;

  private final Cluster cluster;

  MachinesIT(Cluster cluster) {
    this.cluster = cluster;
  }

  @ParameterizedTest
  @EnumSource(names = {"EXPORT_SINGLE", "AVRO", "COMPRESS"})
  void anExecutorKilledMidWriteLeavesNoTraceInTheOutput(Kind kind) throws Exception {
    Job job = new Job(kind, cluster);
    AtomicReference<Step> killed = new AtomicReference<>();
    Director.Script script =
        step -> {
          if (step.is(WRITE, 1) && killed.compareAndSet(null, step)) {
            step.kill();
          }
          return true;
        };
    cluster.run(script, job.command()).succeeds();

    assertThat(steps(END_TASK, 1)).isNotEmpty().noneMatch(step -> step.pid() == killed.get().pid());
    job.assertNew();
  }

  @ParameterizedTest
  @EnumSource(names = {"EXPORT_SINGLE", "AVRO", "COMPRESS_COPY"})
  void aTaskThatFailsAfterWritingCountsOnce(Kind kind) throws Exception {
    Job job = new Job(kind, cluster);
    cluster.run(step -> step.action() != END_TASK || step.attempt() > 0, job.command()).succeeds();

    for (int task = 0; task < Job.TASKS; task++) {
      assertThat(steps(END_TASK, task)).extracting(Step::attempt).contains(0, 1);
    }
    job.assertNew();
  }

  @ParameterizedTest
  @EnumSource(names = {"EXPORT", "AVRO", "COMPRESS"})
  void aTaskThatAlwaysFailsLeavesTheOldData(Kind kind) throws Exception {
    Job job = new Job(kind, cluster);
    String message =
        cluster
            .run(step -> !step.is(END_TASK, LAST), job.command())
            .fails(1, ReportingHdfs.FAULT)
            .err();

    assertThat(message).doesNotContain("Exception");
    assertThat(steps(END_TASK, LAST)).hasSizeGreaterThan(1);
    job.assertOld();
  }

  /** The slow attempt wakes while the driver publishes, and goes on writing. */
  @ParameterizedTest
  @EnumSource(names = {"EXPORT", "AVRO", "COMPRESS"})
  void aSpeculativeTaskCountsOnce(Kind kind) throws Exception {
    Job job = new Job(kind, cluster);
    cluster.awaitExecutors();
    CountDownLatch publishing = new CountDownLatch(1);
    AtomicBoolean overtaken = new AtomicBoolean();
    Director.Script script =
        step -> {
          if (step.is(WRITE, LAST) && step.attempt() == 0) {
            overtaken.set(publishing.await(90, SECONDS));
          } else if (step.startsPublishing()) {
            publishing.countDown();
          }
          return true;
        };
    cluster.run(script, job.command()).succeeds();

    assertThat(steps(CREATE, LAST).stream().map(Step::pid).distinct()).hasSize(2);
    assertThat(overtaken).isTrue();
    cluster.awaitStep(step -> step.is(END_TASK, LAST) && step.attempt() == 0);
    job.assertNew();
  }

  @ParameterizedTest
  @EnumSource(names = {"EXPORT_SINGLE", "AVRO", "COMPRESS"})
  void aDataNodeStoppedMidWriteLosesNothing(Kind kind) throws Exception {
    Job job = new Job(kind, cluster);
    MiniDFSCluster hdfs = TestHdfs.cluster();
    AtomicBoolean due = new AtomicBoolean(true);
    AtomicReference<MiniDFSCluster.DataNodeProperties> stopped = new AtomicReference<>();
    try {
      // Each block is on all three, so this one is in the pipeline of the open file.
      Director.Script script =
          step -> {
            if (step.is(WRITE, 0) && due.getAndSet(false)) {
              stopped.set(hdfs.stopDataNode(0));
            }
            return true;
          };
      cluster.run(script, job.command()).succeeds();

      assertThat(hdfs.getDataNodes()).hasSize(2);
      job.assertNew();
    } finally {
      if (stopped.get() != null) {
        hdfs.restartDataNode(stopped.get(), true);
        hdfs.waitActive();
      }
    }
  }

  private List<Step> steps(Step.Action action, int task) {
    return cluster.steps().stream().filter(step -> step.is(action, task)).toList();
  }
}
