package dev.decant.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.decant.testing.Program;
import dev.decant.testing.Temp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NotebooksIT {
  private static final Path FOLDER = Program.ROOT.resolve("notebooks");

  @TempDir Path home;

  static List<String> notebooks() throws IOException {
    return Temp.names(FOLDER).stream().filter(name -> name.endsWith(".ipynb")).toList();
  }

  @ParameterizedTest
  @MethodSource("notebooks")
  void runsWithoutWarningsShowsTablesAndChartsAndPassesFlake8(String name) throws Exception {
    JsonNode run =
        new Program(
                FOLDER,
                Map.of("HOME", home.toString(), "PYTHONDONTWRITEBYTECODE", "1"),
                List.of("jupyter-nbconvert", "--execute", "--to=notebook", "--stdout", name))
            .await()
            .succeeds()
            .json();
    assertThat(run.findValues("image/png")).hasSizeGreaterThanOrEqualTo(2);
    assertThat(run.findValues("text/html")).isNotEmpty();
    assertThat(run.findValuesAsText("name")).doesNotContain("stderr");

    StringBuilder code = new StringBuilder();
    for (JsonNode cell : run.get("cells")) {
      if (cell.get("cell_type").asText().equals("code")) {
        cell.get("source").forEach(line -> code.append(line.asText()));
        code.append("\n\n\n");
      }
    }
    Path script = Files.writeString(home.resolve("cells.py"), code.toString().strip() + "\n");
    assertThat(Program.run("flake8", script).out()).isEmpty();
  }
}
