package dev.decant.manual;

import dev.decant.testing.Program;
import dev.decant.testing.Temp;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The manual's pages, as paths from the project's root. */
final class Pages {
  private Pages() {}

  static List<String> all() throws IOException {
    return Stream.concat(
            Stream.of("README.md", "CHANGELOG.md"),
            Temp.names(Program.ROOT.resolve("docs")).stream().map(name -> "docs/" + name))
        .filter(name -> name.endsWith(".md"))
        .toList();
  }

  /** {@code -Dmanual.pages=export,README} chooses among them. */
  static List<String> withExamples() throws IOException {
    String chosen = System.getProperty("manual.pages", ".*").replace(',', '|');
    List<String> pages = new ArrayList<>();
    for (String page : all()) {
      if (page.matches("(docs/)?(" + chosen + ")\\.md")
          && Files.readString(Program.ROOT.resolve(page)).contains("```console")) {
        pages.add(page);
      }
    }
    return pages;
  }
}
