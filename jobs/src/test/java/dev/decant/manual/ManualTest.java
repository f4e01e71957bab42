package dev.decant.manual;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the manual's examples in this JVM, which saves starting Spark for each. */
@Tag("server")
class ManualTest {
  @AfterAll
  static void dropDemo() {
    SharedWarehouse.dropDemo();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.decant.manual.Pages#withExamples")
  void theExamplesPrintWhatThePageShows(String name) throws Exception {
    assertThat(new Page(name, new SharedWarehouse()).faults()).isEmpty();
  }
}
