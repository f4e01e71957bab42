package dev.decant.manual;

import dev.decant.testing.Outcome;
import dev.decant.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A page whose {@code console} blocks have been run. */
final class Page {
  private final Path file;
  private final List<String> lines;
  private final List<String> rewritten;
  private final List<String> faults = new ArrayList<>();

  Page(String name, Warehouse warehouse) throws Exception {
    file = Program.ROOT.resolve(name);
    lines = Files.readAllLines(file);
    rewritten = new ArrayList<>(lines);
    List<Example> examples = Example.in(lines);
    String commands = examples.stream().map(Example::command).collect(Collectors.joining("\n"));
    try (Sandbox sandbox = new Sandbox(commands, warehouse)) {
      for (int i = 0; i < examples.size(); i++) {
        Example example = examples.get(i);
        Outcome outcome = sandbox.run(example.command());
        List<String> printed = sandbox.lines(outcome);
        boolean statusIsShown =
            i + 1 < examples.size() && examples.get(i + 1).command().contains("$?");
        boolean holds =
            example.shows(printed) && (statusIsShown || example.allows(outcome.status()));
        if (!holds) {
          faults.add(
              "%s:%s: this ended with status %s, and printed:\n$ %s\n%s"
                  .formatted(
                      name,
                      example.start() + 1,
                      outcome.status(),
                      example.command(),
                      String.join("\n", printed)));
        }
        if (!holds || !example.hasGap()) {
          int at = example.outputStart() + rewritten.size() - lines.size();
          rewritten.subList(at, at + example.shown().size()).clear();
          rewritten.addAll(at, printed);
        }
      }
    }
  }

  /** The examples that printed something else than the page shows. */
  List<String> faults() {
    return faults;
  }

  /** Puts the real output into the page, unless someone has edited that meanwhile. */
  void rewrite() throws IOException {
    if (Files.readAllLines(file).equals(lines)) {
      Files.write(file, rewritten);
    }
  }
}
