package dev.decant.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.decant.cli.Main;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.master.Master;
import org.apache.spark.deploy.worker.Worker;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/**
 * A JVM with a Spark master, two workers and one driver, which runs the commands that it is sent.
 */
final class ClusterDriver {
  /** Spark runs a speculative task only on another host, and tells hosts apart by their names. */
  private static final List<String> HOSTS = List.of("127.0.0.1", "localhost");

  private ClusterDriver() {}

  /**
   * Spark's settings are system properties. Writes its port to the file {@code port} when ready.
   */
  public static void main(String[] args) throws Exception {
    var unused =
        ProcessHandle.current().parent().orElseThrow().onExit().thenRun(() -> System.exit(0));
    SparkConf conf = new SparkConf();
    String master =
        Master.startRpcEnvAndEndpoint(HOSTS.get(0), 0, 0, conf)._1().address().toSparkURL();
    for (String host : HOSTS) {
      Worker.startRpcEnvAndEndpoint(
          host,
          0,
          0,
          1,
          2048,
          new String[] {master},
          host,
          Option.apply(HOSTS.indexOf(host)),
          conf,
          Option.empty());
    }
    SparkSession.builder().master(master).enableHiveSupport().getOrCreate();
    try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      Files.move(
          Files.writeString(Path.of("port.draft"), "" + server.getLocalPort()), Path.of("port"));
      while (!server.isClosed()) {
        Socket socket = server.accept();
        Director.inBackground(() -> serve(socket));
      }
    }
  }

  private static void serve(Socket socket) {
    try (socket) {
      String[] command = (String[]) new ObjectInputStream(socket.getInputStream()).readObject();
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      ByteArrayOutputStream err = new ByteArrayOutputStream();
      int status = Main.run(command, out, err);
      ObjectOutputStream reply = new ObjectOutputStream(socket.getOutputStream());
      reply.writeInt(status);
      reply.writeObject(out.toByteArray());
      reply.writeObject(err.toString(UTF_8));
      reply.flush();
    } catch (IOException | ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
