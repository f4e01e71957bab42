package dev.decant.manual;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A command in a {@code console} block, and the lines that the page shows for it. {@code start} is
 * the index of the command's line in the page, and {@code outputStart} that of the first shown.
 */
record Example(int start, String command, int outputStart, List<String> shown) {
  private static final String GAP = "…";

  /** Durations, rates and run ids. */
  private static final Pattern VARYING =
      Pattern.compile(
          String.join(
              "|",
              "\\b[\\d,.]+ \\w+/s\\b",
              "\\b[\\d,.]+ m?s\\b",
              "(?<=\"seconds\") ?: ?[\\d.E-]+",
              "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}",
              "(?<=part-\\d{5}-)\\p{XDigit}{8}"));

  private static final String TIME = "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(:[\\d.]+)?";

  static List<Example> in(List<String> page) {
    List<Example> examples = new ArrayList<>();
    boolean inBlock = false;
    for (int i = 0; i < page.size(); i++) {
      if (page.get(i).startsWith("```")) {
        inBlock = page.get(i).equals("```console");
      } else if (inBlock) {
        if (!page.get(i).startsWith("$ ")) {
          throw new AssertionError("Line " + (i + 1) + " starts a block, but is not a command.");
        }
        int start = i;
        while (page.get(i).endsWith("\\")) {
          i++;
        }
        if (page.get(i).endsWith("<<'END'")) {
          i += page.subList(i, page.size()).indexOf("END");
        }
        int output = i + 1;
        while (!page.get(i + 1).startsWith("$ ") && !page.get(i + 1).startsWith("```")) {
          i++;
        }
        String command = String.join("\n", page.subList(start, output)).substring(2);
        examples.add(new Example(start, command, output, List.copyOf(page.subList(output, i + 1))));
      }
    }
    return examples;
  }

  /** A command fails if the page shows its error. In a pipe, the status is another command's. */
  boolean allows(int status) {
    boolean showsError =
        shown.stream().anyMatch(line -> line.startsWith("decant: ") || line.contains("\"error\""));
    return showsError ? status != 0 || command.contains(" | ") : status == 0;
  }

  boolean hasGap() {
    return shown.stream().anyMatch(line -> line.strip().equals(GAP));
  }

  boolean shows(List<String> printed) {
    return matches(shown, printed);
  }

  private static boolean matches(List<String> shown, List<String> printed) {
    if (shown.isEmpty()) {
      return printed.isEmpty();
    }
    if (!shown.get(0).strip().equals(GAP)) {
      return !printed.isEmpty()
          && same(shown.get(0), printed.get(0))
          && matches(from(1, shown), from(1, printed));
    }
    for (int skipped = 0; skipped <= printed.size(); skipped++) {
      if (matches(from(1, shown), from(skipped, printed))) {
        return true;
      }
    }
    return false;
  }

  private static List<String> from(int index, List<String> lines) {
    return lines.subList(index, lines.size());
  }

  /** The time of a run varies too, but a time in the data must be exact. */
  private static boolean same(String shown, String printed) {
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    boolean isNow =
        today.minusDays(1).datesUntil(today.plusDays(2)).anyMatch(d -> printed.contains("" + d));
    return steady(shown, isNow).equals(steady(printed, isNow));
  }

  private static String steady(String line, boolean withoutTimes) {
    String masked = VARYING.matcher(line.stripTrailing()).replaceAll("#");
    return withoutTimes ? masked.replaceAll(TIME, "#") : masked;
  }
}
