package dev.decant.manual;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Where a page's tables are, and the {@code decant} that finds them. It starts as a new user's. */
interface Warehouse extends AutoCloseable {
  /** What the manual shows for the embedded metastore's folder. */
  String HOME = "/home/me/.decant";

  /** Leaves it as {@code decant demo} does. */
  void makeDemo() throws IOException;

  Shell shell(Path folder, Map<String, String> environment) throws IOException;

  /** The command to run for one that the page shows. */
  String typed(String command);

  /** What the page shows for this output. */
  String shown(String output);

  @Override
  void close() throws IOException;
}
