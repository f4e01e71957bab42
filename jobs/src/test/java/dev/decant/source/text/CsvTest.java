package dev.decant.source.text;

import static dev.decant.source.text.Reads.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.decant.testing.Samples;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final String CLEAN = "id\tné\n007\ta\n2\tb\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,né\r007,a\r2,b",
        "\uFEFFsep=;\r\nid;né\r\n007;a\r\n  \r\n2;b\r\n\r\n",
        " id\u00A0,ne\u0301 \n007,a\n2,b\n",
        "id,né,\n007,a,\n2,b,\n",
        ",\n\"id\",\"né\"\n\"007\",\"a\"\n2,b\n"
      })
  void needsNoOption(String text) {
    assertThat(read("a.csv", text, "--header").succeeds().out()).isEqualTo(CLEAN);
  }

  static Stream<Arguments> doubts() {
    return Stream.of(
        arguments("id|né\n007|a\n2|b\n", "line 1", "sep=|"),
        arguments("id\tné\n007\ta\n2\tb\n", "line 1", "sep=\\t"),
        arguments("id\1né\n007\1a\n2\1b\n", "line 1", "sep=\\001"),
        arguments("\"id\";\"né\"\n007;a\n2;b\n", "line 1", "sep=;"),
        arguments("id, né\n007, \"a\"\n2, b\n", "line 1", "trim=true"),
        arguments("id,né\n007,a\n,\n2,b\n,\n", "line 3", "emptyRows=skip"),
        arguments("id,né\n007,a,\n2,b,\n", "line 2", "trailingSeparator=true"));
  }

  @ParameterizedTest
  @MethodSource("doubts")
  void theMessageNamesTheLineAndTheCure(String text, String line, String option) {
    read("a.csv", text).fails(1, "a.csv, " + line, option);
    assertThat(read("a.csv", text, option, "--header").succeeds().out()).isEqualTo(CLEAN);
  }

  @Test
  void aTitleOrAnotherSeparatorNeverPassesForColumns() {
    read("a.csv", "Report\n\nid;name\n1;a\n").fails(1, "sep=;", "skipLines");
    read("a.csv", "id;price, net\n1;1,5\n").fails(1, "sep=;");
    read("a.csv", "Exported,today,\nid,name,city\n1,a,b\n").fails(1, "line 2", "skipLines");
    read("a.tsv", "id,name\n1,a\n").fails(1, "sep=,");
    assertThat(read("a.csv", "tags\na;b\n", "sep=,").out()).isEqualTo("a;b\n");
  }

  @Test
  void aBlankLineInOneColumnIsWhatTheUserSays() {
    read("a.csv", "v\na\n\nb\n").fails(1, "line 3", "emptyRows=keep");
    assertThat(read("a.csv", "v\na\n\nb\n", "emptyRows=keep").out()).isEqualTo("a\n\\N\nb\n");
  }

  @Test
  void repeatedAndMissingNamesKeepTheirValues() {
    assertThat(read("a.csv", ",a,a\n1,2,3\n", "--header").out()).isEqualTo("_c0\ta\ta\n1\t2\t3\n");
    assertThat(read("a.csv", "a,a\n1,2\n", "a INT, b INT").out()).isEqualTo("1\t2\n");
    assertThat(read("a.csv", "a,a\n1,2\n", "a INT, a INT").out()).isEqualTo("1\t2\n");
    assertThat(read("a.csv", "a,b,\n1,2,3\n", "a INT, b INT, c INT").out()).isEqualTo("1\t2\t3\n");
  }

  @Test
  void aSchemaNeverTakesTheFirstRowForAHeader() {
    read("a.csv", "1,a\n2,b\n", "n INT, s STRING").fails(1, "header=false", "header=true");
    assertThat(read("a.csv", "1,a\n2,b\n", "n INT, s STRING", "header=false").out())
        .isEqualTo("1\ta\n2\tb\n");
    assertThat(read("a.csv", "x,y\n2,b\n", "n INT, s STRING", "header=true").out())
        .isEqualTo("2\tb\n");
  }

  @Test
  void aSchemaTypesValuesOrNamesLineAndValue() {
    String text = "price;day;n\n1.234,5;31.01.2024;\"\"\n";
    String schema = "day DATE, price DECIMAL(6,2), n INT";
    read("a.csv", text, "sep=;", schema).fails(1, "line 2", "'day'", "31.01.2024", "dateFormat=");
    read("a.csv", text, "sep=;", schema, "dateFormat=dd.MM.yyyy").fails(1, "1.234,5", "decimal=,");
    assertThat(
            read(
                    "a.csv",
                    text,
                    "sep=;",
                    schema,
                    "dateFormat=dd.MM.yyyy",
                    "decimal=,",
                    "thousands=.")
                .out())
        .isEqualTo("2024-01-31\t1234.50\t\\N\n");
    read("a.csv", "a,b\n1,\n", "a INT, b INT NOT NULL").fails(1, "line 2", "NOT NULL");
  }

  @Test
  void anEmptyFileHasRowsOnlyWithColumns() {
    read("a.csv", "").fails(1, "empty", "--from-schema");
    assertThat(read("a.csv", "", "a INT").succeeds().out()).isEmpty();
    assertThat(read("a.csv", "a,b", "--header").succeeds().out()).isEqualTo("a\tb\n");
    read("a.csv", "a\n", "inferSchema=true").fails(2, "inferSchema", "The options are");
  }

  @Provide
  Arbitrary<List<List<String>>> tables() {
    Arbitrary<String> text = Arbitraries.strings().withChars("a é,;\t\"\\\r\n#北").ofMaxLength(5);
    return Arbitraries.oneOf(text, Arbitraries.of(Samples.AWKWARD))
        .list()
        .ofSize(3)
        .list()
        .ofMinSize(1)
        .ofMaxSize(40);
  }

  @Provide
  Arbitrary<String> lineEnds() {
    return Arbitraries.of("\n", "\r\n", "\r", "\n\n");
  }

  @Property(tries = 25, seed = "1", shrinking = ShrinkingMode.OFF)
  void anyTableComesBack(
      @ForAll("tables") List<List<String>> rows,
      @ForAll("lineEnds") String end,
      @ForAll boolean quoteAll)
      throws Exception {
    StringBuilder text = new StringBuilder("a,b,c");
    for (List<String> row : rows) {
      text.append(end)
          .append(row.stream().map(v -> field(v, quoteAll)).collect(Collectors.joining(",")));
    }
    assertThat(
            read("a.csv", text.toString(), "emptyRows=keep", "--json")
                .succeeds()
                .json()
                .get("data"))
        .map(row -> Stream.of("a", "b", "c").map(name -> row.get(name).textValue()).toList())
        .isEqualTo(rows);
  }

  private static String field(String value, boolean quote) {
    if (value == null) {
      return "";
    }
    return quote || !value.matches("[^\",\r\n]+") ? '"' + value.replace("\"", "\"\"") + '"' : value;
  }
}
