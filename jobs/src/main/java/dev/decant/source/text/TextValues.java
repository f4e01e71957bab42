package dev.decant.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.decant.DecantException;
import dev.decant.encode.Types;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns text into values of a declared type. Text that the type would round or cut is refused. */
final class TextValues {
  private static final String IN_SQL = "declare it as STRING, and convert it in SQL";

  /** Gives a value in Spark's internal form, or throws {@link BadInput}. */
  @FunctionalInterface
  interface Parser {
    @Nullable Object parse(String text);
  }

  private TextValues() {}

  static List<Parser> ofColumns(StructType columns, Spelling spelling) {
    return Arrays.stream(columns.fields())
        .map(column -> of(column.name(), column.dataType(), spelling))
        .toList();
  }

  static Parser of(String column, DataType type, Spelling spelling) {
    if (Types.isNested(type)) {
      return JsonValues.ofText(column, type, spelling);
    }
    Function<String, Object> strict = strict(column, type, spelling);
    return text -> {
      try {
        return strict.apply(text);
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
        throw new BadInput(
            "column '%s' has '%s', which is not exactly a value of %s. %s",
            column, BadInput.shown(text), type.sql(), remedy(type, text));
      }
    };
  }

  private static Function<String, Object> strict(String column, DataType type, Spelling spelling) {
    if (type instanceof CharType fixed) {
      return text -> upTo(fixed.length(), text);
    } else if (type instanceof VarcharType varying) {
      return text -> upTo(varying.length(), text);
    } else if (Types.isText(type)) {
      return UTF8String::fromString;
    } else if (type instanceof BinaryType) {
      return text -> bytes(text, spelling.binary());
    } else if (type instanceof BooleanType) {
      return TextValues::truth;
    } else if (type instanceof NumericType) {
      return new NumberValues(spelling).parser(type);
    } else if (type instanceof DateType) {
      return new TimeValues(spelling.dateFormat(), spelling.zone())::date;
    } else if (type instanceof TimestampType) {
      return new TimeValues(spelling.timestampFormat(), spelling.zone())::instant;
    } else if (type instanceof TimestampNTZType) {
      return new TimeValues(spelling.timestampFormat(), spelling.zone())::clockTime;
    } else if (type instanceof YearMonthIntervalType) {
      return TimeValues::months;
    } else if (type instanceof DayTimeIntervalType) {
      return TimeValues::duration;
    } else if (type instanceof NullType) {
      return text -> {
        throw new IllegalArgumentException();
      };
    }
    throw new DecantException(
        "Cannot read column '%s' as %s: %s.".formatted(column, type.sql(), IN_SQL));
  }

  private static UTF8String upTo(int length, String text) {
    if (text.codePointCount(0, text.length()) > length) {
      throw new IllegalArgumentException();
    }
    return UTF8String.fromString(text);
  }

  private static byte[] bytes(String text, Spelling.Binary form) {
    return switch (form) {
      case TEXT -> text.getBytes(UTF_8);
      // PostgreSQL has \x before the digits, and spreadsheets have 0x.
      case HEX -> HexFormat.of().parseHex(text, text.indexOf('x') + 1, text.length());
      case BASE64 -> Base64.getDecoder().decode(text);
    };
  }

  private static boolean truth(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static String remedy(DataType type, String text) {
    String option;
    if (text.length() < 16 && !text.matches("(?sU).*\\d.*") && !Types.isText(type)) {
      option =
          "If that means NULL in CSV, give --from-option 'nullValue=" + BadInput.shown(text) + "'";
    } else if (type instanceof NumericType && text.matches("(?s).*(\\d[,'\\h]\\d|\\.000$).*")) {
      option =
          "Outside JSON, name its marks, as in --from-option 'decimal=,' --from-option 'thousands=.'";
    } else if (type instanceof DateType) {
      option = "Name its form, as in --from-option dateFormat=dd/MM/yyyy";
    } else if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      option =
          "Check --time-zone, or name its form, as in --from-option 'timestampFormat=M/d/yyyy H:mm'";
    } else {
      option = "Give it a type that holds it";
    }
    return option + " (or " + IN_SQL + ").";
  }
}
