package dev.decant.metastore;

import dev.decant.storage.Location;
import dev.decant.storage.PathNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.spark.sql.SparkSession;

/** The external tables over one folder, whose partitions can be dropped without their files. */
public final class ExternalTables implements AutoCloseable {
  private final Connection connection;
  private final List<Table> tables = new ArrayList<>();

  /**
   * A partition of one of them.
   *
   * @param folder within the table's, with a final slash
   */
  public record Entry(String database, String table, List<String> values, String folder) {
    public String tableName() {
      return database + "." + table;
    }
  }

  private ExternalTables(Connection connection) {
    this.connection = connection;
  }

  /** Searches all the databases that this user sees. */
  public static ExternalTables over(Path folder, SparkSession spark) throws IOException {
    Configuration conf = spark.sessionState().newHadoopConf();
    Location place = Location.of(folder, conf);
    ExternalTables found = new ExternalTables(Connection.of(spark));
    try {
      // Only the names are compared at first, so that no other file system is opened in vain.
      for (Table table :
          TableSearch.tables(
              found.connection,
              path -> path.getName().equals(folder.getName()) && place.mayShareFilesWith(path))) {
        Location location = Location.of(new Path(table.getSd().getLocation()), conf);
        if (TableType.EXTERNAL_TABLE.name().equals(table.getTableType())
            && location.path().depth() == place.path().depth()
            && place.contains(location)) {
          found.tables.add(table);
        }
      }
      return found;
    } catch (IOException | RuntimeException e) {
      found.close();
      throw e;
    }
  }

  public boolean isEmpty() {
    return tables.isEmpty();
  }

  /** Those of their partitions that lie in the folder. */
  public List<Entry> partitions() {
    List<Entry> entries = new ArrayList<>();
    for (Table table : tables) {
      Path location = new Path(table.getSd().getLocation());
      for (Partition partition : TextTable.partitions(connection, table)) {
        Path stored = partition.location();
        if (stored.depth() > location.depth()
            && PathNames.contains(location, stored)
            && Objects.equals(stored.toUri().getHost(), location.toUri().getHost())) {
          entries.add(
              new Entry(
                  table.getDbName(),
                  table.getTableName(),
                  partition.values(),
                  PathNames.relative(location, stored) + "/"));
        }
      }
    }
    return entries;
  }

  public void drop(Entry entry) {
    connection.call(
        client -> {
          try {
            return client.dropPartition(entry.database(), entry.table(), entry.values(), false);
          } catch (NoSuchObjectException droppedMeanwhile) {
            return false;
          }
        });
  }

  @Override
  public void close() {
    connection.close();
  }
}
