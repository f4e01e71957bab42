package dev.decant.source;

import dev.decant.metastore.InputFormats;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * A text input format, less the lines at both ends of each file that the table's properties name.
 * Files are not split. It is public only for Spark, which creates it by its name.
 */
public abstract class SkippingInputFormat implements InputFormat<LongWritable, Text> {
  static final String HEADER = "skip.header.line.count";
  static final String FOOTER = "skip.footer.line.count";

  private final String stored;

  /** For Hadoop's own. */
  public static final class Plain extends SkippingInputFormat {
    public Plain() {
      super(InputFormats.TEXT);
    }
  }

  /** For hadoop-lzo's. */
  public static final class Lzo extends SkippingInputFormat {
    public Lzo() {
      super(InputFormats.LZO);
    }
  }

  private SkippingInputFormat(String stored) {
    this.stored = stored;
  }

  @Override
  public InputSplit[] getSplits(JobConf job, int wanted) throws IOException {
    Map<Path, FileSplit> files = new LinkedHashMap<>();
    for (InputSplit each : stored(job).getSplits(job, 1)) {
      FileSplit split = (FileSplit) each;
      long end = split.getStart() + split.getLength();
      files.merge(
          split.getPath(),
          new FileSplit(split.getPath(), 0, end, split.getLocations()),
          (a, b) -> a.getLength() > b.getLength() ? a : b);
    }
    return files.values().toArray(new InputSplit[0]);
  }

  @Override
  public RecordReader<LongWritable, Text> getRecordReader(
      InputSplit split, JobConf job, Reporter reporter) throws IOException {
    int header = job.getInt(HEADER, 0);
    int footer = job.getInt(FOOTER, 0);
    if (header == 0 && footer == 0) {
      throw new IOException(
          "The table's " + HEADER + " and " + FOOTER + " did not reach its reader.");
    }
    return new Lines(stored(job).getRecordReader(split, job, reporter), header, footer);
  }

  @SuppressWarnings("unchecked")
  private InputFormat<LongWritable, Text> stored(JobConf job) throws IOException {
    try {
      return (InputFormat<LongWritable, Text>)
          ReflectionUtils.newInstance(job.getClassByName(stored), job);
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  private static final class Lines implements RecordReader<LongWritable, Text> {
    private final RecordReader<LongWritable, Text> all;
    private final int footer;
    private final Deque<Text> heldBack = new ArrayDeque<>();
    private int header;

    Lines(RecordReader<LongWritable, Text> all, int header, int footer) {
      this.all = all;
      this.header = header;
      this.footer = footer;
    }

    @Override
    public boolean next(LongWritable key, Text line) throws IOException {
      while (all.next(key, line)) {
        if (header > 0) {
          header--;
        } else if (footer == 0) {
          return true;
        } else {
          heldBack.add(new Text(line));
          if (heldBack.size() > footer) {
            line.set(heldBack.remove());
            return true;
          }
        }
      }
      return false;
    }

    @Override
    public LongWritable createKey() {
      return all.createKey();
    }

    @Override
    public Text createValue() {
      return all.createValue();
    }

    @Override
    public long getPos() throws IOException {
      return all.getPos();
    }

    @Override
    public float getProgress() throws IOException {
      return all.getProgress();
    }

    @Override
    public void close() throws IOException {
      all.close();
    }
  }
}
