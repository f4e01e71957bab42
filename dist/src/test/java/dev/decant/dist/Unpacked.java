package dev.decant.dist;

import dev.decant.testing.Program;
import dev.decant.testing.Temp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The package, unpacked once, in a folder with an awkward name. */
final class Unpacked {
  static final String VERSION = System.getProperty("decant.version");

  private static final Path FOLDER = Temp.folder("my outils é");

  static final Path HOME = FOLDER.resolve("decant-" + VERSION);

  /** A file made just after unpacking. */
  static final Path STAMP = FOLDER.resolve("stamp");

  static {
    Path tarball = Program.ROOT.resolve("dist/target/decant-" + VERSION + ".tar.gz");
    try {
      Program.run("tar", "-xzf", tarball, "-C", FOLDER).succeeds();
      Files.createFile(STAMP);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Unpacked() {}
}
