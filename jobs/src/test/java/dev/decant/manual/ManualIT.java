package dev.decant.manual;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual's examples through {@code bin/decant}. {@code -Dmanual.rewrite=true} puts their
 * output into the pages, with the times that a reader will see.
 */
@Tag("server")
@Tag("sweep")
class ManualIT {
  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.decant.manual.Pages#withExamples")
  void theExamplesPrintWhatThePageShows(String name) throws Exception {
    Page page = new Page(name, new HomeWarehouse());
    if (Boolean.getBoolean("manual.rewrite")) {
      page.rewrite();
    }
    assertThat(page.faults()).isEmpty();
  }
}
