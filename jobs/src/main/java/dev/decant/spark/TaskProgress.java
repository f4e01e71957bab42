package dev.decant.spark;

import dev.decant.Progress;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** While open, names this thread's Spark jobs in the UI and reports their tasks as progress. */
public final class TaskProgress implements AutoCloseable {
  private static final String TAG = "decant.run";

  private final String id = UUID.randomUUID().toString();
  private final SparkContext context;
  private final JobName name;
  private final SparkListener listener;

  public TaskProgress(SparkContext context, String description, Progress progress) {
    this.context = context;
    this.name = new JobName(context, description);
    this.listener = new Stages(progress);
    context.setLocalProperty(TAG, id);
    context.addSparkListener(listener);
  }

  @Override
  public void close() {
    context.removeSparkListener(listener);
    context.setLocalProperty(TAG, null);
    name.close();
  }

  private final class Stages extends SparkListener {
    private final Progress progress;
    private final Map<Integer, Stage> stages = new HashMap<>();

    Stages(Progress progress) {
      this.progress = progress;
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted event) {
      if (event.properties() != null && id.equals(event.properties().getProperty(TAG))) {
        Stage stage = new Stage("Stage " + (stages.size() + 1), event.stageInfo().numTasks());
        stages.put(event.stageInfo().stageId(), stage);
        progress.update(stage.name, 0, stage.tasks);
      }
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd event) {
      Stage stage = stages.get(event.stageId());
      if (stage != null && event.taskInfo().successful()) {
        progress.update(stage.name, Math.min(++stage.done, stage.tasks), stage.tasks);
      }
    }
  }

  private static final class Stage {
    final String name;
    final int tasks;
    int done;

    Stage(String name, int tasks) {
      this.name = name;
      this.tasks = tasks;
    }
  }
}
