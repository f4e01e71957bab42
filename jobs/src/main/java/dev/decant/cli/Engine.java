package dev.decant.cli;

import dev.decant.source.SafeSettings;
import dev.decant.spark.Scala;
import dev.decant.storage.LocalDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Gives a command Hadoop and Spark, set up from its options, and stops what it started. */
public final class Engine implements AutoCloseable {
  private static final String HADOOP = "spark.hadoop.";

  private final String command;
  private final CommonOptions options;
  private final Terminal terminal;
  private final Map<String, String> settings;
  private @Nullable SparkSession started;
  private int status = ExitStatus.FAILED;

  Engine(String command, CommonOptions options, Terminal terminal) {
    this.command = command;
    this.options = options;
    this.terminal = terminal;
    this.settings = options.settings();
  }

  /** Adds a setting, as {@code --conf} does. */
  public void set(String name, String value) {
    settings.put(name, value);
  }

  /** A setting that the user gave, to Decant or to spark-submit. */
  Optional<String> setting(String name) throws IOException {
    return Optional.ofNullable(given().get(name));
  }

  /** Spark's session zone, without starting Spark. */
  ZoneId zone() throws IOException {
    return setting("spark.sql.session.timeZone")
        .map(name -> ZoneId.of(name, ZoneId.SHORT_IDS))
        .orElse(ZoneId.systemDefault());
  }

  /** Hadoop's configuration as Spark would make it, without starting Spark. */
  public Configuration hadoopConf() throws IOException {
    return hadoopConf(given());
  }

  /** Hadoop's configuration under these Spark settings. */
  public static Configuration hadoopConf(Map<String, String> all) {
    Configuration conf = new Configuration();
    conf.addResource("hive-site.xml");
    all.forEach(
        (name, value) -> {
          if (name.startsWith(HADOOP)) {
            conf.set(name.substring(HADOOP.length()), value);
          } else if (name.startsWith("spark.hive.")) {
            conf.set(name.substring("spark.".length()), value);
          } else if (name.startsWith("hive.") || name.startsWith("javax.jdo.")) {
            conf.set(name, value);
          }
        });
    return conf;
  }

  /** The session. It opens the metastore only when a statement needs it. */
  public SparkSession spark() throws IOException {
    if (started != null) {
      return started;
    }
    if (SparkSession.getDefaultSession().isDefined()) {
      SparkSession copy =
          (SparkSession) Scala.call(SparkSession.getDefaultSession().get(), "cloneSession");
      settings.forEach(copy.sessionState().conf()::setConfString);
      return copy;
    }
    terminal.progress().update("Starting Spark", 0, 0);
    SparkSession.Builder builder = SparkSession.builder();
    Map<String, String> all = sparkSettings();
    if (!all.containsKey("spark.sql.catalogImplementation")) {
      builder.enableHiveSupport();
    }
    all.forEach(builder::config);
    started = builder.getOrCreate();
    if (!started.sparkContext().isLocal()) {
      terminal.say("Running as " + started.sparkContext().applicationId());
    }
    return started;
  }

  /** All the settings that a new Spark gets. */
  public Map<String, String> sparkSettings() throws IOException {
    Map<String, String> all = given();
    // Without --name, spark-submit names the application after its jar or its main class.
    if (all.getOrDefault("spark.app.name", "").matches("|decant.*\\.jar|dev\\.decant\\..*")) {
      all.put("spark.app.name", "Decant " + command);
    }
    all.putIfAbsent("spark.ui.showConsoleProgress", "false");
    SafeSettings.OFF_AT_START.forEach(name -> all.put(name, "false"));
    String master = all.computeIfAbsent("spark.master", unset -> "local[*]");
    if (master.startsWith("local") && !all.containsKey("spark.driver.host")) {
      all.put("spark.driver.host", "127.0.0.1");
      all.putIfAbsent("spark.driver.bindAddress", "127.0.0.1");
    }
    if (master.matches("local(\\[.*)?")) {
      // Else a task that runs out of memory ends this JVM, without a message or a clean-up.
      all.putIfAbsent("spark.executor.killOnFatalError.depth", "0");
      if (Launch.isEmbedded() && hadoopConf(all).get("fs.file.impl") == null) {
        all.put(HADOOP + "fs.file.impl", LocalDisk.class.getName());
      }
    }
    if (Launch.isEmbedded() && !master.matches("local(\\[.*)?")) {
      String own = String.join(",", JavaSparkContext.jarOfClass(Engine.class)) + Launch.extraJars();
      all.merge("spark.jars", own, (others, ours) -> ours + "," + others);
    }
    HdfsSettings.of(hadoopConf(all)).forEach((name, value) -> all.put(HADOOP + name, value));
    // A driver in cluster mode leaves nothing in the home folder of the machine that it lands on.
    Path warehouse =
        ClusterMode.isOn() && options.warehouse == null
            ? Path.of("warehouse").toAbsolutePath()
            : options.warehouse();
    MetastoreSettings.of(hadoopConf(all), warehouse).forEach(all::putIfAbsent);
    return all;
  }

  private Map<String, String> given() throws IOException {
    Map<String, String> all = Launch.defaults();
    // Spark-submit hands its settings over as system properties.
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("spark."))
        .forEach(name -> all.put(name, System.getProperty(name)));
    all.putAll(settings);
    return all;
  }

  /** Notes the command's exit status. Without one, it has failed. */
  void endWith(int exitStatus) {
    status = exitStatus;
  }

  @Override
  public void close() {
    if (started != null) {
      // After a plain stop, YARN shows an application in client mode as having succeeded.
      started.sparkContext().stop(status);
    }
  }
}
