package dev.decant.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Another process, with its output in files. It is ended when the JVM is. */
public final class Program {
  public static final Path ROOT = Path.of(System.getProperty("decant.root"));

  /** Short runs are quicker without the optimising compiler. */
  public static final String QUICK_JVM = "-XX:TieredStopAtLevel=1";

  /** All tests share the class-data archive that the build made, and none starts a maker. */
  public static final Map<String, String> SHARED_ARCHIVE =
      Map.of(
          "XDG_CACHE_HOME",
          ROOT.resolve("jobs/target/cache").toString(),
          "DECANT_ARCHIVE",
          "manual");

  private static final int TIMEOUT_SECONDS = 600;

  private final Process process;
  private final Path logs = Temp.folder("program");

  public Program(Path folder, Map<String, String> environment, List<?> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command.stream().map(String::valueOf).toList());
    builder.environment().remove("SPARK_LOCAL_IP");
    builder.environment().put("DECANT_JAVA_OPTS", QUICK_JVM);
    builder.environment().putAll(SHARED_ARCHIVE);
    builder.environment().putAll(environment);
    builder.directory(folder.toFile());
    builder
        .redirectOutput(logs.resolve("out").toFile())
        .redirectError(logs.resolve("err").toFile());
    process = builder.start();
    process.getOutputStream().close();
    Temp.atExit(
        1,
        () -> {
          // For a process that has ended, onExit would wait for whichever has its id by now.
          if (process.isAlive()) {
            process.destroyForcibly().onExit().join();
          }
        });
  }

  public static Outcome run(Object... command) throws IOException {
    return new Program(Temp.folder("cwd"), Map.of(), Arrays.asList(command)).await();
  }

  /** Starts {@code bin/decant} in {@code folder}. Only for tests named *IT, which have the jar. */
  public static Program decant(Path folder, Map<String, String> environment, Object... args)
      throws IOException {
    List<Object> command = new ArrayList<>(List.of(ROOT.resolve("bin/decant")));
    command.addAll(Arrays.asList(args));
    return new Program(folder, environment, command);
  }

  /** Runs the jar in {@code folder} on a local Spark 3.5, whose spark-submit gets the options. */
  public static Outcome spark35(Path folder, List<String> options, Object... args)
      throws IOException {
    List<String> all = new ArrayList<>(List.of("--master=local[2]"));
    all.addAll(options);
    List<Object> command = new ArrayList<>(List.of(args));
    command.add("--warehouse=" + folder.resolve("warehouse"));
    return SparkHome.oldest().submit(folder, all, command.toArray());
  }

  /** The command that starts a class in a JVM of its own. Its arguments can be added. */
  public static List<Object> java(Object classPath, String mainClass) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return new ArrayList<>(
        List.of(
            java, "@" + ROOT.resolve("conf/jvm.options"), QUICK_JVM, "-cp", classPath, mainClass));
  }

  public Process process() {
    return process;
  }

  public Outcome await() throws IOException {
    process.onExit().orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS).join();
    return new Outcome(process.exitValue(), Files.readAllBytes(logs.resolve("out")), errors());
  }

  /** Waits until the condition holds, and fails if the process ends first. */
  public void awaitWhileAlive(Callable<Boolean> condition) throws Exception {
    for (int i = 0; !condition.call(); i++) {
      assertThat(process.isAlive() && i < TIMEOUT_SECONDS * 10).as(errors()).isTrue();
      Thread.sleep(100);
    }
  }

  /** The local addresses of its listening sockets, in the kernel's hexadecimal. */
  public List<String> listeningAddresses() throws Exception {
    String open = run("ls", "-l", "/proc/" + process.pid() + "/fd").out();
    List<String> addresses = new ArrayList<>();
    for (String table : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
      for (String line :
          Files.exists(Path.of(table)) ? Files.readAllLines(Path.of(table)) : List.<String>of()) {
        String[] fields = line.strip().split(" +", -1);
        if (fields[3].equals("0A") && open.contains("socket:[" + fields[9] + "]")) {
          addresses.add(fields[1].replaceFirst(":.*", ""));
        }
      }
    }
    return addresses;
  }

  /** Its standard error so far. */
  public String errors() throws IOException {
    return new String(Files.readAllBytes(logs.resolve("err")), UTF_8);
  }
}
