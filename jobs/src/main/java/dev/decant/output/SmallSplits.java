package dev.decant.output;

import dev.decant.spark.Scala;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.spark.Partition;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.HadoopPartition;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.UnionPartition;
import org.apache.spark.scheduler.TaskLocation;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * Gives neighbouring small files of a Hive table to one task, in order. Spark does so for its own
 * formats, by the same settings, but starts a task for each of these, and each would write a part.
 *
 * <p>Spark 3.5 wants a coalescer to be Scala 2.12's {@code Serializable}, as a partitioner is
 * there.
 */
final class SmallSplits extends Partitioner implements PartitionCoalescer {
  private static final long serialVersionUID = 1;
  private static final int TASKS_PER_CORE = 4;

  /** The task of each split. */
  private final int[] tasks;

  private SmallSplits(Partition[] splits, long smallBytes, long most) {
    tasks = new int[splits.length];
    int task = -1;
    long room = 0;
    for (Partition split : splits) {
      boolean small = isSmall(split, smallBytes);
      if (room == 0 || !small) {
        task++;
        room = small ? most : 1;
      }
      tasks[split.index()] = task;
      room--;
    }
  }

  static <T> JavaRDD<T> pack(RDD<T> rows, SQLConf conf) {
    long smallBytes = Math.max(1, conf.filesOpenCostInBytes());
    long small =
        Arrays.stream(rows.partitions()).filter(split -> isSmall(split, smallBytes)).count();
    long most =
        Math.min(
            conf.filesMaxPartitionBytes() / smallBytes,
            small / ((long) TASKS_PER_CORE * rows.context().defaultParallelism()));
    if (most < 2) {
      return rows.toJavaRDD();
    }
    SmallSplits packing = new SmallSplits(rows.partitions(), smallBytes, most);
    return rows.coalesce(packing.numPartitions(), false, Option.apply(packing), null).toJavaRDD();
  }

  @Override
  public int numPartitions() {
    return tasks[tasks.length - 1] + 1;
  }

  @Override
  public int getPartition(Object splitIndex) {
    return tasks[(Integer) splitIndex];
  }

  @Override
  public PartitionGroup[] coalesce(int count, RDD<?> rows) {
    PartitionGroup[] groups = new PartitionGroup[count];
    for (Partition split : rows.partitions()) {
      int task = getPartition(split.index());
      if (groups[task] == null) {
        List<TaskLocation> near =
            Scala.list(
                Scala.call(rows.context(), "getPreferredLocs", rows, split.index()),
                TaskLocation.class);
        groups[task] =
            new PartitionGroup(near.isEmpty() ? Option.empty() : Option.apply(near.get(0).host()));
      }
      Scala.call(groups[task].partitions(), "$plus$eq", split);
    }
    return groups;
  }

  private static boolean isSmall(Partition split, long smallBytes) {
    if (split instanceof UnionPartition<?> union) {
      return isSmall(union.parentPartition(), smallBytes);
    }
    return split instanceof HadoopPartition hadoop
        && hadoop.inputSplit().value() instanceof FileSplit file
        && file.getLength() < smallBytes;
  }
}
