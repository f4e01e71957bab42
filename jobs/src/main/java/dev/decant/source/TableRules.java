package dev.decant.source;

import dev.decant.DecantException;
import dev.decant.encode.Types;
import dev.decant.spark.Scala;
import dev.decant.storage.PathNames;
import java.util.Map;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.types.StructField;

/** Refuses the tables whose metadata shows that Spark would not give Hive's rows. */
final class TableRules {
  private TableRules() {}

  static String name(CatalogTable table) {
    return table.database() + "." + table.identifier().table();
  }

  /** Those of the table and of its SerDe, which Hive takes together. */
  static Map<String, String> properties(CatalogTable table) {
    Map<String, String> properties = Scala.properties(table.storage().properties());
    properties.putAll(Scala.properties(table.properties()));
    return properties;
  }

  static void checkProperties(CatalogTable table) {
    if ("true".equalsIgnoreCase(properties(table).get("transactional"))) {
      throw new DecantException(
          ("Cannot read table %s: it is transactional, and Spark would miss its updates and deletes."
                  + " Copy it to a table that is not, in Hive, and read that.")
              .formatted(name(table)));
    }
  }

  /** In ANSI mode, Spark's reader of Hive tables fails to cast the name that stands for NULL. */
  static void checkNullPartition(CatalogTable table, CatalogTablePartition partition) {
    Map<String, String> values = Scala.properties(partition.spec());
    for (StructField column : table.partitionSchema().fields()) {
      if (!Types.isText(column.dataType())
          && PathNames.NULL_PARTITION.equals(values.get(column.name()))) {
        throw new DecantException(
            ("Cannot read table %1$s: it has a partition whose %2$s is NULL, which Spark can't read in ANSI mode."
                    + " Give --conf spark.sql.ansi.enabled=false, or leave it out with WHERE %2$s IS NOT NULL.")
                .formatted(name(table), column.name()));
      }
    }
  }

  /** A table's own options win over the session's settings, so they can't be forced off. */
  static void checkOptions(String what, Map<String, String> options) {
    Map.of("ignoreCorruptFiles", "true", "ignoreMissingFiles", "true", "mode", "DROPMALFORMED")
        .forEach(
            (option, unsafe) -> {
              if (unsafe.equalsIgnoreCase(options.get(option))) {
                throw new DecantException(
                    "Cannot read %s: its option %s=%s drops rows silently. Remove the option."
                        .formatted(what, option, unsafe));
              }
            });
  }
}
