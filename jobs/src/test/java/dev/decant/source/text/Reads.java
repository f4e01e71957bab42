package dev.decant.source.text;

import static dev.decant.testing.Cli.decant;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.decant.testing.Outcome;
import dev.decant.testing.Temp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code decant sql --from} on a file that it writes. */
final class Reads {
  private static final Path FOLDER = Temp.folder("reads");

  private Reads() {}

  static Outcome read(String name, String text, String... options) {
    return read(name, text.getBytes(UTF_8), options);
  }

  static Outcome read(String name, byte[] content, String... options) {
    try {
      return read(Files.write(FOLDER.resolve(name), content), options);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An option is {@code K=V} for the reader, a whole {@code --option=value}, or else a schema. */
  static Outcome read(Path from, String... options) {
    List<Object> command = new ArrayList<>(List.of("sql", "--from", from));
    for (String option : options) {
      String name = option.contains("=") ? "--from-option=" : "--from-schema=";
      command.add(option.startsWith("-") ? option : name + option);
    }
    return decant(command.toArray());
  }
}
