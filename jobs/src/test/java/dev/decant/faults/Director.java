package dev.decant.faults;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Hears each {@link Step} of other processes, and lets a test act while that process waits. */
final class Director implements AutoCloseable {
  static final int GO_ON = 1;

  interface Script {
    /** Returns whether the step may go on; if not, it fails. Steps come on several threads. */
    boolean allows(Step step) throws Exception;
  }

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Step> steps = new CopyOnWriteArrayList<>();
  private volatile Script script = step -> true;

  Director() throws IOException {
    inBackground(
        () -> {
          while (!server.isClosed()) {
            try {
              Socket socket = server.accept();
              inBackground(() -> answer(socket));
            } catch (IOException closed) {
              return;
            }
          }
        });
  }

  /** The Spark settings that make a process report here. */
  Map<String, String> settings() {
    return Map.of(
        "spark.hadoop.fs.hdfs.impl",
        ReportingHdfs.class.getName(),
        "spark.hadoop." + ReportingHdfs.PORT,
        String.valueOf(server.getLocalPort()));
  }

  /** Starts a new record of steps. */
  void follow(Script next) {
    steps.clear();
    script = next;
  }

  /** Ends the script, and keeps the record. */
  void allowAll() {
    script = step -> true;
  }

  List<Step> steps() {
    return List.copyOf(steps);
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void answer(Socket socket) {
    try (socket) {
      Step step = (Step) new ObjectInputStream(socket.getInputStream()).readObject();
      steps.add(step);
      socket.getOutputStream().write(script.allows(step) ? GO_ON : 0);
    } catch (IOException killed) {
      // The process is gone.
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  static void inBackground(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
  }
}
