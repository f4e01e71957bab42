package dev.decant.source.text;

import static java.time.ZoneOffset.UTC;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.jspecify.annotations.Nullable;

/** Dates, timestamps and intervals from text. One that would lose a part is an exception. */
final class TimeValues {
  /** ISO 8601 and SQL, and PostgreSQL's era. */
  private static final Pattern STANDARD =
      Pattern.compile(
          "([+-]?\\d{4,7})-(\\d\\d?)-(\\d\\d?)"
              + "(?:[ T](\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:[.,](\\d{1,9})0*)?)? ?([A-Z+-]\\S*)??)??( BC)?");

  private final @Nullable DateTimeFormatter format;
  private final ZoneId zone;

  /** A time as it is written: the zone is null if it names none. */
  private record Written(LocalDateTime clock, @Nullable ZoneId zone) {}

  TimeValues(@Nullable String pattern, ZoneId zone) {
    this.format = pattern == null ? null : formatter(pattern);
    this.zone = zone;
  }

  static DateTimeFormatter formatter(String pattern) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    // The strict resolver, which refuses 31 February, wants an era for yyyy.
    return builder
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.US)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  static int months(String text) {
    Period period = Period.parse(text.strip());
    require(period.withDays(0).equals(period));
    return Math.toIntExact(period.toTotalMonths());
  }

  static long duration(String text) {
    Duration duration = Duration.parse(text.strip());
    require(duration.truncatedTo(ChronoUnit.MICROS).equals(duration));
    return IntervalUtils.durationToMicros(duration);
  }

  int date(String text) {
    Written time = parse(text);
    require(time.zone() == null && time.clock().toLocalTime().equals(LocalTime.MIDNIGHT));
    return Math.toIntExact(time.clock().toLocalDate().toEpochDay());
  }

  long instant(String text) {
    Written time = parse(text);
    ZonedDateTime zoned = time.clock().atZone(Objects.requireNonNullElse(time.zone(), zone));
    // A time that the clocks skipped would be moved by an hour. A day starts when it starts.
    require(
        zoned.toLocalDateTime().equals(time.clock())
            || time.clock().toLocalTime().equals(LocalTime.MIDNIGHT));
    return micros(zoned.toInstant());
  }

  long clockTime(String text) {
    Written time = parse(text);
    require(time.zone() == null);
    return micros(time.clock().toInstant(UTC));
  }

  private Written parse(String text) {
    return format == null ? standard(text.strip()) : resolved(format.parse(text.strip()));
  }

  private static Written resolved(TemporalAccessor parsed) {
    LocalTime time = parsed.query(TemporalQueries.localTime());
    // hh without AM or PM leaves parts of a time, and no time.
    require(
        time != null
            || Stream.of(ChronoField.values())
                .noneMatch(field -> field.isTimeBased() && parsed.isSupported(field)));
    ZoneId offset = parsed.query(TemporalQueries.offset());
    return new Written(
        LocalDate.from(parsed).atTime(Objects.requireNonNullElse(time, LocalTime.MIDNIGHT)),
        offset == null ? parsed.query(TemporalQueries.zoneId()) : offset);
  }

  private static Written standard(String text) {
    Matcher parts = STANDARD.matcher(text);
    require(parts.matches());
    String fraction = parts.group(7);
    LocalDateTime clock =
        LocalDateTime.of(
            parts.group(9) == null ? number(parts, 1) : 1 - number(parts, 1),
            number(parts, 2),
            number(parts, 3),
            number(parts, 4),
            number(parts, 5),
            number(parts, 6),
            fraction == null ? 0 : Integer.parseInt(fraction + "0".repeat(9 - fraction.length())));
    return new Written(clock, parts.group(8) == null ? null : ZoneId.of(parts.group(8)));
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static long micros(Instant instant) {
    require(instant.truncatedTo(ChronoUnit.MICROS).equals(instant));
    return DateTimeUtils.instantToMicros(instant);
  }

  private static void require(boolean exact) {
    if (!exact) {
      throw new DateTimeException("not exact");
    }
  }
}
