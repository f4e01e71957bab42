package dev.decant.bench.run;

import dev.decant.DecantException;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.spark.SparkContext;

/**
 * A real HDFS and Spark standalone cluster on loopback. It shares this machine's cores and disk.
 */
final class EmbeddedCluster implements AutoCloseable {
  static final String LOOPBACK = "127.0.0.1";

  private static final int DATA_NODES = 3;
  private static final int EXECUTORS = 2;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private final int port;
  private final Process spark;
  private final MiniDFSCluster hdfs;

  /** Keeps all its files in {@code home}. */
  EmbeddedCluster(Path home) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    spark = startSpark(Files.createDirectories(home.resolve("spark")), port);
    // Without the defaults of HADOOP_CONF_DIR, which describe another cluster.
    Configuration conf = new Configuration(false);
    conf.addResource("core-default.xml");
    conf.addResource("hdfs-default.xml");
    hdfs =
        new MiniDFSCluster.Builder(conf, home.resolve("hdfs").toFile())
            .numDataNodes(DATA_NODES)
            .build();
    hdfs.waitActive();
    while (!StandaloneSpark.isListening(port)) {
      if (!spark.isAlive()) {
        hdfs.shutdown();
        throw new DecantException("The embedded cluster's Spark did not start. See --verbose.");
      }
      LockSupport.parkNanos(100_000_000);
    }
  }

  String fileSystem() {
    return "hdfs://" + LOOPBACK + ":" + hdfs.getNameNodePort();
  }

  /** What a driver needs to use the cluster. */
  Map<String, String> settings() {
    return Map.of(
        "spark.master",
        "spark://" + LOOPBACK + ":" + port,
        "spark.driver.host",
        LOOPBACK,
        "spark.driver.bindAddress",
        LOOPBACK,
        "spark.hadoop.fs.defaultFS",
        fileSystem());
  }

  /** What the user's own settings win over. */
  static Map<String, String> defaults() {
    int each = Math.max(1, CORES / EXECUTORS);
    return Map.of(
        "spark.executor.cores",
        Integer.toString(each),
        "spark.executor.memory",
        each + "g",
        "spark.executor.extraJavaOptions",
        "-XX:+UseParallelGC",
        "spark.cores.max",
        Integer.toString(CORES / each * each));
  }

  @Override
  public void close() throws IOException {
    spark.getOutputStream().close();
    hdfs.shutdown();
    spark.onExit().completeOnTimeout(spark, 30, TimeUnit.SECONDS).join().destroyForcibly();
  }

  private static Process startSpark(Path home, int port) throws IOException {
    Path jars =
        Files.createSymbolicLink(home.resolve("jars"), Build.jarOf(SparkContext.class).getParent());
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("--add-opens") || option.startsWith("-Dlog4j"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-Dspark.master.rest.enabled=false",
            "-Ddecant.log.level=" + System.getProperty("decant.log.level", "off"),
            "-cp",
            Build.running().jar() + File.pathSeparator + jars + "/*",
            StandaloneSpark.class.getName(),
            Integer.toString(port),
            "--host",
            LOOPBACK,
            "--webui-port",
            "0",
            "--cores",
            Integer.toString(CORES)));
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("SPARK_.*|(HADOOP|YARN)_CONF_DIR"));
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME", home.toString(),
                "SPARK_LOCAL_IP", LOOPBACK,
                "SPARK_LOCAL_DIRS", home.toString(),
                "SPARK_SCALA_VERSION",
                    scala.util.Properties.versionNumberString().substring(0, 4)));
    return builder.redirectOutput(Redirect.DISCARD).redirectError(Redirect.INHERIT).start();
  }
}
