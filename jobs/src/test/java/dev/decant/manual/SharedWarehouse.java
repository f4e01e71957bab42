package dev.decant.manual;

import static dev.decant.testing.Cli.decant;

import dev.decant.testing.Temp;
import dev.decant.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** That of this JVM's Spark. Other tests share it, so the page's Hive databases get a prefix. */
final class SharedWarehouse implements Warehouse {
  private static final String PREFIX = "manual_";
  private static final Pattern CREATED =
      Pattern.compile("(?i)CREATE DATABASE (?:IF NOT EXISTS )?(\\w+)");
  private static final Path DEMO_OUTPUTS = Temp.folder("demo");

  /** The demo's tables and files as it left them. Making them again is slow. */
  private static List<String> freshDemo = List.of();

  private final Set<String> databases = new TreeSet<>(Set.of("default"));

  @Override
  public void makeDemo() throws IOException {
    if (freshDemo.isEmpty() || !freshDemo.equals(describeDemo())) {
      dropDemo();
      decant("demo", "--dir", DEMO_OUTPUTS).succeeds();
      freshDemo = describeDemo();
    }
  }

  @Override
  public Shell shell(Path folder, Map<String, String> environment) throws IOException {
    SparkSession spark = TestSpark.session().newSession();
    spark.sql("CREATE DATABASE " + PREFIX + "default");
    spark.sql("USE " + PREFIX + "default");
    SparkSession.setDefaultSession(spark);
    return new Shell(folder, environment).withDecantInThisJvm();
  }

  @Override
  public String typed(String command) {
    CREATED.matcher(command).results().forEach(match -> databases.add(match.group(1)));
    String names = String.join("|", databases);
    String name =
        "(?<![/\\w.-])(?=(%s)\\.\\w)|(?i)(?<=DATABASE |EXISTS |USE | IN )(?=(%s)\\b)"
            .formatted(names, names);
    return command.replaceAll(name, PREFIX);
  }

  @Override
  public String shown(String output) {
    String tables = TestSpark.session().conf().get("spark.sql.warehouse.dir");
    return output
        .replace(DEMO_OUTPUTS.toString(), HOME)
        .replace(Path.of(tables.replaceFirst("^file:", "")).toString(), HOME + "/tables")
        .replace(PREFIX + "default.db/", "")
        .replace(PREFIX, "");
  }

  private static List<String> describeDemo() throws IOException {
    try (Stream<Path> files = Files.walk(DEMO_OUTPUTS)) {
      return Stream.concat(
              files, TestSpark.session().sql("SHOW TABLES IN demo").collectAsList().stream())
          .map(Object::toString)
          .sorted()
          .toList();
    }
  }

  static void dropDemo() {
    TestSpark.sql("DROP DATABASE IF EXISTS demo CASCADE");
    freshDemo = List.of();
  }

  @Override
  public void close() {
    SparkSession.setDefaultSession(TestSpark.session());
    SparkSession.setActiveSession(TestSpark.session());
    databases.forEach(
        name -> TestSpark.sql("DROP DATABASE IF EXISTS " + PREFIX + name + " CASCADE"));
  }
}
