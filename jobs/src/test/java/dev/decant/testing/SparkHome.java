package dev.decant.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A Spark installation to submit {@code decant.jar} to. Like a stock one, it has no spark-avro and
 * no database driver. Only for tests named *IT.
 */
public record SparkHome(String name, Path path, Map<String, String> environment) {
  /** One executor with two cores, in a JVM of its own. */
  public static final List<String> OWN_EXECUTOR =
      List.of(
          "--master=local-cluster[1,2,1024]",
          "--conf=spark.master.rest.enabled=false",
          "--conf=spark.sql.shuffle.partitions=4",
          "--conf=spark.executor.extraJavaOptions=" + Program.QUICK_JVM);

  private static final String INSTALLED = System.getenv("DECANT_TEST_SPARK_HOME");

  public static SparkHome oldest() throws IOException {
    return of("Spark 3.5", "2.12", "spark35/target/jars");
  }

  /** With YARN. The installation in DECANT_TEST_SPARK_HOME takes its place. */
  public static SparkHome newest() throws IOException {
    return INSTALLED == null
        ? of("Spark 4", "2.13", "jobs/target/jars", "jobs/target/yarn")
        : new SparkHome(INSTALLED, Path.of(INSTALLED), Map.of());
  }

  /** Both versions, or only the installation in DECANT_TEST_SPARK_HOME. */
  public static List<SparkHome> all() throws IOException {
    return INSTALLED == null ? List.of(oldest(), newest()) : List.of(newest());
  }

  /** The jar in {@code jobs/target/jars} whose name starts so. */
  public static Path jar(String prefix) throws IOException {
    Path jars = Program.ROOT.resolve("jobs/target/jars");
    return jars.resolve(
        Temp.names(jars).stream().filter(name -> name.startsWith(prefix)).findAny().orElseThrow());
  }

  public SparkHome with(String variable, Object value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(variable, value.toString());
    return new SparkHome(name, path, more);
  }

  /** Runs {@code spark-submit OPTIONS decant.jar ARGS} in {@code folder}. */
  public Outcome submit(Path folder, List<?> options, Object... args) throws IOException {
    List<Object> all = new ArrayList<>(List.of("--conf=spark.ui.enabled=false"));
    all.addAll(options);
    all.add(Program.ROOT.resolve("jobs/target/decant.jar"));
    all.addAll(List.of(args));
    Map<String, String> variables = new HashMap<>(environment);
    variables.put("SPARK_HOME", path.toString());
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("HOME", folder.toString());
    variables.put("SPARK_LOCAL_IP", "127.0.0.1");
    variables.put("SPARK_SUBMIT_OPTS", Program.QUICK_JVM);
    return new Program(folder, variables, command(folder, variables, all)).await();
  }

  /** Maven has no spark-submit script. All that it does is run what Spark's launcher prints. */
  private List<Object> command(Path folder, Map<String, String> variables, List<Object> args)
      throws IOException {
    Path script = path.resolve("bin/spark-submit");
    if (Files.exists(script)) {
      args.add(0, script);
      return args;
    }
    List<Object> launcher = Program.java(path + "/jars/*", "org.apache.spark.launcher.Main");
    launcher.add("org.apache.spark.deploy.SparkSubmit");
    launcher.addAll(args);
    String printed = new Program(folder, variables, launcher).await().succeeds().out();
    return List.of((Object[]) printed.replaceAll("^\0\n|\0\\z", "").split("\0", -1));
  }

  private static SparkHome of(String name, String scala, String... folders) throws IOException {
    Path home = Temp.folder("spark");
    Path jars = Files.createDirectory(home.resolve("jars"));
    for (String folder : folders) {
      for (String jar : Temp.names(Program.ROOT.resolve(folder))) {
        if (!jar.matches("(spark-avro|mariadb|postgresql).*")) {
          Files.createSymbolicLink(jars.resolve(jar), Program.ROOT.resolve(folder).resolve(jar));
        }
      }
    }
    return new SparkHome(name, home, Map.of("SPARK_SCALA_VERSION", scala));
  }

  @Override
  public String toString() {
    return name;
  }
}
