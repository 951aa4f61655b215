#include "layer/toast.h"
#include "agent/toast.h"
#include "layer/painter.h"

/* The worker holds it while it builds, so a present only ever tries it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    const struct swapchain *swapchain; /* only compared: it may be gone */
    int64_t created_ns;                /* the swapchain's, since its address may be used again */
    struct painter_plan plan;
    bool is_open;
} order;
static struct painter *built; /* for the order, unless that is still open */
static const struct device *built_for;

static void discard_built(void)
{
    painter_destroy(built);
    built = NULL;
}

static void build(void)
{
    pthread_mutex_lock(&lock);
    if (order.is_open) {
        discard_built();
        const char *failure = painter_create(&order.plan, &built);
        if (failure)
            toast_give_up(failure);
        built_for = order.plan.device;
        order.is_open = false;
    }
    pthread_mutex_unlock(&lock);
}

static struct size size_of(const struct swapchain *swapchain)
{
    return (struct size){swapchain->frame.width, swapchain->frame.height};
}

/* Null until it has been built, and for good if that failed. */
static struct painter *fetch_painter(const struct presented *presented)
{
    const struct swapchain *swapchain = presented->swapchain;
    if (pthread_mutex_trylock(&lock) != 0)
        return NULL;
    struct painter *painter = NULL;
    if (order.swapchain != swapchain || order.created_ns != swapchain->window.created_ns) {
        order.swapchain = swapchain;
        order.created_ns = swapchain->window.created_ns;
        order.plan = (struct painter_plan){
            .device = presented->device,
            .queue = presented->queue,
            .family = presented->queue_record->family,
            .format = swapchain->frame.format,
            .color = swapchain->frame.color,
            .corner = toast_corner(size_of(swapchain)),
            .image_count = swapchain->image_count,
        };
        order.is_open = true;
        toast_ask_worker(build);
    } else if (!order.is_open) {
        painter = built;
        built = NULL;
    }
    pthread_mutex_unlock(&lock);
    return painter;
}

bool toast_present(const struct presented *presented, struct waits *waits)
{
    if (!toast_is_due(presented->time_ns))
        return false;
    struct swapchain *swapchain = presented->swapchain;
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const char *obstacle = (presented->queue_record->flags & needed) == needed
                               ? swapchain->toast_obstacle
                               : "it presents from a queue that cannot both draw and compute";
    if (obstacle) {
        toast_give_up(obstacle);
        return false;
    }
    if (!swapchain->painter)
        swapchain->painter = fetch_painter(presented);
    return swapchain->painter &&
           painter_draw(swapchain->painter, presented,
                        toast_show(size_of(swapchain), presented->time_ns), waits);
}

void toast_forget_device(const struct device *device)
{
    pthread_mutex_lock(&lock);
    if (built_for == device)
        discard_built();
    if (order.plan.device == device) {
        order.swapchain = NULL;
        order.is_open = false;
    }
    pthread_mutex_unlock(&lock);
}
