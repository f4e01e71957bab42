package dev.decant.engine;

import dev.decant.Reasons;
import dev.decant.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** Keeps Hive's files out of the working folder, where its defaults would put them. */
public final class MetastoreSettings {

  private static final String URIS = "hive.metastore.uris";
  private static final String DATABASE = "javax.jdo.option.ConnectionURL";
  private static final String SCRATCH = "hive.exec.scratchdir";
  private static final String TABLES = "hive.metastore.warehouse.dir";

  private static final Pattern DERBY = Pattern.compile("jdbc:derby:(/[^;]*);create=true");

  private static final Pattern NOT_FOUND =
      Pattern.compile("\\[(TABLE_OR_VIEW|SCHEMA)_NOT_FOUND]|[Tt]here is no (table|database) ");

  private MetastoreSettings() {}

  /** Call it before a Spark with these settings starts. */
  static void prepareDerby(Map<String, String> settings) throws IOException {
    Matcher embedded = DERBY.matcher(settings.getOrDefault("spark.hadoop." + DATABASE, ""));
    if (embedded.matches()) {
      new DerbyFolder(Path.of(embedded.group(1))).removeIfAbandoned();
    }
    // Else Derby writes derby.log in the working folder. A file that the user names still wins.
    System.getProperties()
        .putIfAbsent("derby.stream.error.method", "java.io.OutputStream.nullOutputStream");
  }

  /** Spark settings for the metastore that {@code site} names, or else one in the warehouse. */
  static Map<String, String> of(Configuration site, Path warehouse) {
    boolean named = isNamed(site);
    Map<String, String> settings = new TreeMap<>(named ? Map.of() : embedded(warehouse));
    HiveSite.connection(site).forEach((name, value) -> settings.put("spark.hadoop." + name, value));
    if (site.get(SCRATCH) != null) {
      settings.remove("spark.hadoop." + SCRATCH);
    }
    if (site.get(TABLES) != null) {
      settings.remove("spark.sql.warehouse.dir");
    } else if (named) {
      settings.put("spark.sql.warehouse.dir", "/user/hive/warehouse");
    }
    return settings;
  }

  /** Whoever expects a cluster's table should learn that the cluster was never asked. */
  static Optional<String> advice(Throwable failure, Configuration used, Path warehouse) {
    boolean isOwn =
        used.get(URIS, "").isBlank()
            && used.get(DATABASE, "")
                .startsWith("jdbc:derby:" + warehouse.resolve("metastore") + ";");
    return isOwn && NOT_FOUND.matcher(Reasons.causes(failure).toString()).find()
        ? Optional.of(
            "Decant used its embedded metastore in %s, because %s"
                .formatted(warehouse, HiveSite.describeSearch()))
        : Optional.empty();
  }

  static boolean isNamed(Configuration site) {
    return !site.get(URIS, "").isBlank() || !site.get(DATABASE, "").isBlank();
  }

  /** Like {@link #embedded}, and winning over any metastore that hive-site.xml names. */
  public static Map<String, String> apart(Path warehouse) {
    Map<String, String> settings = new TreeMap<>(embedded(warehouse));
    settings.put("spark.hadoop." + URIS, "");
    settings.put(
        "spark.hadoop.javax.jdo.option.ConnectionDriverName",
        "org.apache.derby.jdbc.EmbeddedDriver");
    return settings;
  }

  /** Spark settings for a metastore in Derby, which opens in one process at a time. */
  public static Map<String, String> embedded(Path warehouse) {
    if (warehouse.toString().contains(";")) {
      throw new UsageException("Derby can't keep a metastore in a path that holds a semicolon.");
    }
    return Map.of(
        "spark.hadoop." + DATABASE,
        "jdbc:derby:" + warehouse.resolve("metastore") + ";create=true",
        "spark.hadoop." + SCRATCH,
        "file:" + warehouse.resolve("scratch"),
        "spark.sql.warehouse.dir",
        "file:" + warehouse.resolve("tables"));
  }
}
