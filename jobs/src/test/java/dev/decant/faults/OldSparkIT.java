package dev.decant.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.decant.testing.Program;
import dev.decant.testing.Temp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Ordering limits, watching shuffles and packing small files all use classes that Spark 3.5 has in
 * another form.
 */
class OldSparkIT {
  @TempDir Path folder;

  @Test
  void aQueryThatNeedsAllThreeIsExact() throws Exception {
    Path table = Files.createDirectory(folder.resolve("table"));
    for (int i = 0; i < 64; i++) {
      Files.writeString(table.resolve("f" + i), i + "\n");
    }
    String script =
        """
        CREATE EXTERNAL TABLE small (id BIGINT) STORED AS TEXTFILE LOCATION '%s';
        SELECT id FROM small
        UNION ALL (SELECT id FROM range(0, 90, 1, 4) ORDER BY id + 1 OFFSET 64)
        UNION ALL (SELECT id FROM range(90, 99) DISTRIBUTE BY rand())
        """
            .formatted(table);
    Path out = folder.resolve("out");
    Program.spark35(folder, List.of(), "export", "-e", script, "--to", out).succeeds();

    assertThat(Temp.text(out).lines())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 99).mapToObj(String::valueOf).toList());
    assertThat(Temp.parts(out)).hasSizeLessThan(20);
  }
}
