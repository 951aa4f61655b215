#include "core/job.h"

#include "base/sized.h"

#include <stdio.h>
#include <stdlib.h>

#define CLOSING_PATIENCE_NS (5 * LOOKBACK_SECOND)

lookback_result lb_read_save_options(lookback_save_options *options,
                                     const lookback_save_options *given, int64_t longest_next_ns)
{
    LB_TRY(lb_read_sized(options, sizeof *options, given, "lookback_save_options"));
    LB_TRY(lb_check_reserved(options->reserved, "lookback_save_options"));
    if (options->last_ns < 0)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "A clip's length (last_ns) cannot be negative.");
    if (options->next_ns < 0 || options->next_ns > longest_next_ns)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "A post-roll (next_ns) of %.10g s is out of range: here it can be 0 to "
                       "%.10g s.",
                       (double)options->next_ns / 1e9, (double)longest_next_ns / 1e9);
    return LOOKBACK_OK;
}

static void let_go(lookback_job *job)
{
    job->type->let_go(job);
    lb_output_free(&job->output);
}

static lookback_result count_job(lookback_recorder *recorder)
{
    if (!recorder || ++recorder->job_count <= LOOKBACK_MAX_JOBS)
        return LOOKBACK_OK;
    recorder->job_count--;
    return LB_FAIL(LOOKBACK_ERROR_BUSY, "%d clips are being saved already; wait for one to finish.",
                   LOOKBACK_MAX_JOBS);
}

lookback_result lb_job_create(const struct lb_job_class *type, size_t size,
                              lookback_recorder *recorder, const lookback_save_options *options,
                              lookback_job **created)
{
    lookback_job *job = calloc(1, size);
    if (!job)
        return LB_OUT_OF_MEMORY();
    job->type = type;
    job->recorder = recorder;
    job->progress.all_cancelled = recorder ? &recorder->cancel_jobs : NULL;
    job->done = options->done;
    job->done_user = options->done_user;
    job->references = 1;
    job->result = LOOKBACK_PENDING;
    job->ended = lb_monitor_create();

    lookback_result result =
        lb_output_init(&job->output, options->path, options->directory, options->name);
    if (result >= 0)
        result = job->ended ? count_job(recorder) : LB_OUT_OF_MEMORY();
    if (result < 0) {
        lb_output_free(&job->output);
        lookback_job_release(job);
    } else {
        *created = job;
    }
    return result;
}

static void report(lookback_job *job, lookback_result result)
{
    const char *detail = result < 0 ? job->message : job->path;
    if (job->recorder && result >= 0) {
        job->recorder->counters.clips_saved++;
        lb_log(job->recorder, LOOKBACK_LOG_INFO, "Saved %s", detail);
    } else if (job->recorder) {
        lb_log(job->recorder,
               result == LOOKBACK_ERROR_CANCELLED ? LOOKBACK_LOG_INFO : LOOKBACK_LOG_ERROR, "%s",
               detail);
    }
    if (job->done)
        job->done(job->done_user, result, detail);
}

static void publish(lookback_job *job, lookback_result result)
{
    job->result = result;
    lb_monitor_notify(job->ended);
    lookback_job_release(job);
}

static void run_job(void *argument)
{
    lookback_job *job = argument;
    const lookback_result result = job->type->run(job);
    if (result < 0) {
        snprintf(job->message, sizeof job->message, "%s", lookback_error_message());
    } else {
        job->path = job->output.path;
        job->output.path = NULL;
    }
    let_go(job);
    report(job, result);

    lookback_recorder *recorder = job->recorder;
    if (!recorder) {
        lb_thread_detach(lb_thread_current());
        publish(job, result);
        return;
    }
    /* Each thread joins the one that ended before it, and the recorder joins the last. So the
     * host's threads never wait for one, and none outlives the recorder. */
    lb_lock(recorder->progress);
    const lb_thread previous = recorder->ended_job;
    recorder->ended_job = lb_thread_current();
    recorder->job_count--;
    lb_unlock(recorder->progress);
    lb_monitor_notify(recorder->progress);
    publish(job, result);
    lb_thread_join(previous);
}

lookback_result lb_job_launch(lookback_job *job, lookback_result prepared, lookback_job **handle)
{
    if (prepared >= 0) {
        /* The handle is in place before the callback can want it. */
        if (handle) {
            job->references++;
            *handle = job;
        }
        lb_thread thread;
        const int error = lb_thread_start(&thread, "lookback-save", run_job, job);
        if (!error)
            return LOOKBACK_OK;
        prepared = lb_fail_os(error, "start a thread to save on", NULL);
    }
    if (handle)
        *handle = NULL;
    let_go(job);
    if (job->recorder)
        job->recorder->job_count--;
    job->references = 1;
    lookback_job_release(job);
    return prepared;
}

void lb_jobs_close(lookback_recorder *recorder)
{
    recorder->closing = true;
    lb_monitor_notify(recorder->progress);
    int64_t deadline_ns = lb_deadline(CLOSING_PATIENCE_NS);
    lb_lock(recorder->progress);
    while (recorder->job_count > 0) {
        if (!lb_monitor_wait(recorder->progress, deadline_ns)) {
            recorder->cancel_jobs = true;
            deadline_ns = INT64_MAX;
        }
    }
    const lb_thread last = recorder->ended_job;
    lb_unlock(recorder->progress);
    lb_thread_join(last);
}

lookback_result lookback_job_wait(lookback_job *job, int64_t timeout_ns)
{
    LB_REQUIRE(job);
    if (timeout_ns > 0) {
        const int64_t deadline_ns = lb_deadline(timeout_ns);
        lb_lock(job->ended);
        while (job->result == LOOKBACK_PENDING && lb_monitor_wait(job->ended, deadline_ns)) {
        }
        lb_unlock(job->ended);
    }
    const lookback_result result = job->result;
    return result < 0 ? LB_FAIL(result, "%s", job->message) : result;
}

const char *lookback_job_path(const lookback_job *job)
{
    return job && job->result == LOOKBACK_OK ? job->path : NULL;
}

lookback_result lookback_job_get_info(const lookback_job *job, lookback_job_info *info)
{
    LB_REQUIRE(job);
    const lookback_job_info value = {
        .frames_lost = job->progress.frames_lost,
        .bytes_written = job->progress.bytes_written,
        .bytes_total = job->progress.bytes_total,
        .duration_ns = job->progress.duration_ns,
    };
    return lb_write_sized(info, &value, sizeof value, "lookback_job_info");
}

void lookback_job_cancel(lookback_job *job)
{
    if (job)
        job->progress.cancelled = true;
}

void lookback_job_finish(lookback_job *job)
{
    if (job && job->type->finish)
        job->type->finish(job);
}

void lookback_job_release(lookback_job *job)
{
    if (!job || --job->references > 0)
        return;
    lb_monitor_destroy(job->ended);
    free(job->path);
    free(job);
}
