package dev.decant.encode;

import dev.decant.DecantException;
import dev.decant.Limits;
import java.util.Locale;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Refuses a schema that is wider or deeper than the {@link Limits}, without walking past them. */
public final class Dimensions {
  private int columns;

  private Dimensions() {}

  public static void check(StructType schema) {
    Dimensions dimensions = new Dimensions();
    dimensions.count(schema);
    for (StructField column : schema.fields()) {
      dimensions.walk(column.dataType(), 0, column.name());
    }
  }

  private void walk(DataType declared, int depth, String column) {
    DataType type = Types.stored(declared);
    if (depth == Limits.DEPTH && Types.isNested(type)) {
      throw new DecantException(
          "Cannot write column '%s': it is nested deeper than the limit of %s levels. Select what is inside it."
              .formatted(column, Limits.DEPTH));
    }
    if (type instanceof ArrayType array) {
      walk(array.elementType(), depth + 1, column);
    } else if (type instanceof MapType map) {
      walk(map.keyType(), depth + 1, column);
      walk(map.valueType(), depth + 1, column);
    } else if (type instanceof StructType struct) {
      count(struct);
      for (StructField field : struct.fields()) {
        walk(field.dataType(), depth + 1, column);
      }
    }
  }

  private void count(StructType struct) {
    columns += struct.fields().length;
    if (columns > Limits.COLUMNS) {
      throw new DecantException(
          String.format(
              Locale.ROOT,
              "Cannot write the result: it has more than the limit of %,d columns, counting the fields of structs. Select fewer.",
              Limits.COLUMNS));
    }
  }
}
