package dev.decant.manual;

import dev.decant.testing.Program;
import dev.decant.testing.Temp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** The embedded metastore in a home folder of its own, which each {@code bin/decant} opens anew. */
final class HomeWarehouse implements Warehouse {
  private static final Path USER_HOME = Temp.folder("home");
  private static final Path FOLDER = USER_HOME.resolve(".decant");

  /** A copy of the folder as the demo left it. Making that again is slow. */
  private static final Path DEMO = Temp.folder("demo").resolve("copy");

  @Override
  public void makeDemo() throws IOException {
    if (Files.exists(DEMO)) {
      FileUtils.copyDirectory(DEMO.toFile(), FOLDER.toFile());
    } else {
      Program.decant(USER_HOME, Map.of("HOME", USER_HOME.toString()), "demo").await().succeeds();
      FileUtils.copyDirectory(FOLDER.toFile(), DEMO.toFile());
    }
  }

  @Override
  public Shell shell(Path folder, Map<String, String> environment) throws IOException {
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(Program.SHARED_ARCHIVE);
    all.put("HOME", USER_HOME.toString());
    all.put("TZ", "UTC");
    all.put("PATH", Program.ROOT.resolve("bin") + ":" + System.getenv("PATH"));
    return new Shell(folder, all);
  }

  @Override
  public String typed(String command) {
    return command;
  }

  @Override
  public String shown(String output) {
    return output.replace(FOLDER.toString(), HOME);
  }

  @Override
  public void close() throws IOException {
    FileUtils.deleteDirectory(FOLDER.toFile());
  }
}
