package dev.decant.faults;

import dev.decant.testing.Outcome;
import dev.decant.testing.Program;
import dev.decant.testing.Temp;
import dev.decant.testing.ThriftMetastore;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * The tests' HDFS and metastore, with a Spark whose driver and two executors are JVMs of their own.
 * They run as an ordinary user, and report their steps to a {@link Director}.
 */
final class Cluster implements AutoCloseable {
  static final String USER = "etl";

  private static final Path TESTS = Program.ROOT.resolve("jobs/target/test-classes");
  private static final Path JARS = Program.ROOT.resolve("jobs/target/jars");
  private static final String CLASSES =
      Program.ROOT.resolve("jobs/target/decant.jar") + File.pathSeparator + TESTS;
  private static final int TIMEOUT_MILLIS = 180_000;

  private final Director director = new Director();
  private final ThriftMetastore metastore = new ThriftMetastore();
  private final Program driver;
  private final int port;

  /** Gives all tests one cluster, and stops it after the last. */
  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Cluster.class;
    }

    @Override
    public Cluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Cluster.class);
    }
  }

  Cluster() throws Exception {
    Path home = Temp.folder("cluster");
    Files.createSymbolicLink(home.resolve("jars"), JARS);
    Map<String, String> settings = clientSettings();
    settings.put("spark.ui.enabled", "false");
    settings.put("spark.master.rest.enabled", "false");
    settings.put("spark.driver.host", "127.0.0.1");
    settings.put("spark.executor.extraClassPath", CLASSES);
    settings.put("spark.executor.extraJavaOptions", Program.QUICK_JVM + " -XX:+UseSerialGC");
    settings.put("spark.scheduler.minRegisteredResourcesRatio", "1");
    settings.put("spark.cores.max", "2");
    settings.put("spark.locality.wait", "0");
    settings.put("spark.task.maxFailures", "3");
    settings.put("spark.shuffle.io.maxRetries", "0");
    settings.put("spark.sql.shuffle.partitions", "8");
    settings.put("spark.speculation", "true");
    settings.put("spark.speculation.quantile", "0.5");
    settings.put("spark.speculation.minTaskRuntime", "4s");
    settings.put("spark.speculation.efficiency.enabled", "false");
    List<Object> command =
        Program.java(JARS + "/*" + File.pathSeparator + CLASSES, ClusterDriver.class.getName());
    settings.forEach((name, value) -> command.add(1, "-D" + name + "=" + value));
    driver =
        new Program(
            home,
            Map.of(
                "HADOOP_USER_NAME",
                USER,
                "SPARK_HOME",
                home.toString(),
                "SPARK_LOCAL_DIRS",
                home.toString(),
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_SCALA_VERSION",
                "2.13"),
            command);
    driver.awaitWhileAlive(() -> Files.exists(home.resolve("port")));
    port = Integer.parseInt(Files.readString(home.resolve("port")));
  }

  /** Runs {@code decant} in the cluster's driver. */
  Outcome run(Object... args) throws Exception {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      ObjectOutputStream out = new ObjectOutputStream(socket.getOutputStream());
      out.writeObject(List.of(args).stream().map(String::valueOf).toArray(String[]::new));
      out.flush();
      ObjectInputStream in = new ObjectInputStream(socket.getInputStream());
      return new Outcome(in.readInt(), (byte[]) in.readObject(), (String) in.readObject());
    }
  }

  Outcome run(Director.Script script, Object... args) throws Exception {
    director.follow(script);
    try {
      return run(args);
    } finally {
      director.allowAll();
    }
  }

  /** Runs {@code bin/decant} with a Spark of its own, so that the script may kill it. */
  Outcome runApart(Director.Script script, Object... args) throws IOException {
    List<Object> all = new ArrayList<>(List.of(args));
    clientSettings().forEach((name, value) -> all.add("--conf=" + name + "=" + value));
    Map<String, String> environment =
        Map.of("HADOOP_USER_NAME", USER, "DECANT_CLASSPATH", TESTS.toString());
    director.follow(script);
    try {
      return Program.decant(Temp.folder("cwd"), environment, all.toArray()).await();
    } finally {
      director.allowAll();
    }
  }

  /** The steps since the last script began. */
  List<Step> steps() {
    return director.steps();
  }

  /** Waits until both executors take tasks, as a killed one is replaced only after some seconds. */
  void awaitExecutors() throws Exception {
    String names =
        "SELECT DISTINCT reflect('java.lang.System', 'getProperty', 'user.dir') FROM range(0, 8, 1, 8)";
    driver.awaitWhileAlive(() -> run("sql", "-e", names).succeeds().lines().size() == 2);
  }

  void awaitStep(Predicate<Step> wanted) throws Exception {
    driver.awaitWhileAlive(() -> steps().stream().anyMatch(wanted));
  }

  @Override
  public void close() throws IOException {
    List<ProcessHandle> executors = driver.process().descendants().toList();
    driver.process().destroyForcibly().onExit().orTimeout(30, TimeUnit.SECONDS).join();
    executors.forEach(ProcessHandle::destroyForcibly);
    metastore.close();
    director.close();
  }

  private Map<String, String> clientSettings() {
    Map<String, String> settings = new HashMap<>(director.settings());
    String[] uri = metastore.setting().split("=", 2);
    settings.put(uri[0], uri[1]);
    settings.put(
        "spark.hadoop.dfs.client.write.exclude.nodes.cache.expiry.interval.millis", "1000");
    // HDFS waits seconds between tries, which only a real network needs.
    settings.put("spark.hadoop.dfs.client.retry.window.base", "10");
    settings.put("spark.hadoop.dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10");
    settings.put("spark.hadoop.dfs.client.block.write.locateFollowingBlock.retries", "12");
    settings.put("spark.hadoop.dfs.blocksize", "1048576");
    return settings;
  }
}
