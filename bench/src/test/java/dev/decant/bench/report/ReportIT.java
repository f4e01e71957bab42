package dev.decant.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.decant.testing.Outcome;
import dev.decant.testing.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Path RESULTS = Program.ROOT.resolve("notebooks/results.json");
  private static final String TABLE =
      "sales.</script><script>document.title='run'</script>\"><img src=x.png> é&amp;";

  private static Browser browser;

  @TempDir Path cwd;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    browser.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--job=export",
        "--job=avro --growth=30% --cores-per-node=16",
        "--job=compress --retention=30d --storage-bandwidth=10Gbit/s --core-price=1 --storage-price=9",
        "--unsplittable-files=1",
        "--output=stream --codec=none"
      })
  void theReportDrawsItsChartsOfflineAndShowsWhatJsonGives(String options) throws Exception {
    JsonNode plan =
        plan(RESULTS, (options + " --json --out=p.html").split(" ", -1)).succeeds().json();
    open();

    assertThat(text("h1")).isEqualTo(plan.at("/summary/0").asText());
    assertThat(text("header"))
        .contains("generated data", "extrapolated", plan.at("/summary/3").asText());
    assertThat(text("#alternatives .best"))
        .contains(plan.at("/best/codec").asText(), plan.at("/best/size/cores").asText());
    assertThat(
            browser.evaluate("document.querySelectorAll('#alternatives tbody tr').length").asInt())
        .isEqualTo(plan.get("alternatives").size());
    assertThat(text("#provenance")).contains(plan.at("/evidence/runs/0/started").asText());
    assertThat(text("body")).doesNotContain("NaN", "Infinity", "null", "undefined");

    JsonNode charts =
        browser.evaluate(
            """
            [...document.querySelectorAll('.chart')].map(chart => ({
              height: chart.querySelector('svg').getBoundingClientRect().height,
              marks: chart.querySelectorAll('path[fill="#0072b2"], path[stroke-dasharray]').length,
              broken: /NaN|undefined/.test(chart.innerHTML)}))
            """);
    assertThat(charts)
        .hasSize(6)
        .allMatch(chart -> chart.get("height").asInt() > 150 && !chart.get("broken").asBoolean())
        .allMatch(chart -> chart.get("marks").asInt() >= 2);
  }

  @Test
  void usersTextStaysText() throws Exception {
    ObjectNode results = (ObjectNode) JSON.readTree(RESULTS.toFile());
    results.put("workload", TABLE);
    // This one is drawn in a chart.
    results.get("cases").findValues("case").stream()
        .filter(subject -> subject.get("name").asText().equals("plain"))
        .forEach(subject -> ((ObjectNode) subject).put("name", "<script>x()</script>"));
    JSON.writeValue(cwd.resolve("r.json").toFile(), results);
    plan(cwd.resolve("r.json"), "--out=p.html").succeeds();
    open();

    assertThat(text("#provenance")).contains(TABLE);
    assertThat(text("#splits")).contains("<script>x()</script>");
    assertThat(text("header")).doesNotContain("generated data");
    assertThat(browser.evaluate("document.title").asText()).startsWith("Capacity plan");
    assertThat(browser.evaluate("document.querySelectorAll('script, img').length").asInt())
        .isEqualTo(2);
  }

  @Test
  void nothingIsWiderThanAPrintedPage() throws Exception {
    plan(RESULTS, "--out=p.html").succeeds();
    open();
    // A4 less its margins, in CSS pixels.
    browser.call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 688, "height", 1000, "deviceScaleFactor", 1, "mobile", false));
    browser.call("Emulation.setEmulatedMedia", Map.of("media", "print"));
    int width = browser.evaluate("document.documentElement.scrollWidth").asInt();
    browser.call("Emulation.setEmulatedMedia", Map.of("media", ""));
    assertThat(width).isLessThanOrEqualTo(688);
  }

  @Test
  void onlyAnEarlierReportIsReplaced() throws Exception {
    Path results = Files.copy(RESULTS, cwd.resolve("r.json"));
    plan(results, "--out=r.json").fails(2, "not a report");
    assertThat(results).hasSameBinaryContentAs(RESULTS);

    plan(results, "--out=new folder/p.html").succeeds();
    plan(results, "--out=new folder/p.html", "--job=avro").succeeds();
    assertThat(Files.readAllLines(cwd.resolve("new folder/p.html")).subList(0, 10))
        .anyMatch(line -> line.contains("Capacity plan: avro"));
  }

  @Test
  void badInputGetsItsCause() throws Exception {
    plan(RESULTS, "--retention=13m").fails(2, "months or minutes");
    plan(cwd.resolve("absent.json")).fails(1, "absent.json");
    plan(RESULTS.resolveSibling("results.csv")).fails(1, "results.csv");
  }

  private Outcome plan(Path results, String... options) throws Exception {
    List<Object> args =
        new ArrayList<>(List.of("bench", "plan", results, "--daily", "2 TB", "--deadline", "20m"));
    args.addAll(List.of(options));
    return Program.decant(cwd, Map.of(), args.toArray()).await();
  }

  private void open() throws Exception {
    Path page = cwd.resolve("p.html");
    browser.open(page);
    assertThat(browser.events("Network.requestWillBeSent"))
        .map(event -> event.at("/request/url").asText())
        .containsExactly(page.toUri().toString());
    assertThat(browser.events("Runtime.exceptionThrown")).isEmpty();
    // A request that the page's own policy blocked would be logged.
    assertThat(browser.events("Log.entryAdded")).isEmpty();
  }

  private static String text(String selector) throws Exception {
    return browser.evaluate("document.querySelector('" + selector + "').innerText").asText();
  }
}
