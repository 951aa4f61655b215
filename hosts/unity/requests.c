/* Ticket N has slot N % LOOKBACK_UNITY_MAX_REQUESTS. A slot's tag holds its ticket and its stage,
 * and each change of stage is one compare-and-swap. */
#include "unity/requests.h"

#include <stdatomic.h>

enum { MOST_NATIVES = 1 + LOOKBACK_MAX_TEXTURES };

/* A slot that is being written or is running belongs to that thread. */
enum stage { DONE, WRITING, WAITING, RUNNING, STAGES };

struct slot {
    _Atomic uintptr_t tag;
    _Atomic enum event_kind kind;
    void *_Atomic natives[MOST_NATIVES]; /* the textures and render buffers that it names */
    struct request request;
};

static struct slot slots[LOOKBACK_UNITY_MAX_REQUESTS];
static _Atomic uintptr_t latest_ticket;

static struct slot *slot_of(const void *ticket)
{
    return &slots[(uintptr_t)ticket % LOOKBACK_UNITY_MAX_REQUESTS];
}

static uintptr_t tag_of(const void *ticket, enum stage stage)
{
    return (uintptr_t)ticket * STAGES + stage;
}

static bool advance(const void *ticket, enum stage from, enum stage to)
{
    uintptr_t tag = tag_of(ticket, from);
    return atomic_compare_exchange_strong(&slot_of(ticket)->tag, &tag, tag_of(ticket, to));
}

static void list_natives(const struct request *request, void *natives[MOST_NATIVES])
{
    if (request->kind == EVENT_COPY) {
        natives[0] = request->copy.source.native;
        natives[1] = request->copy.destination.native;
        natives[2] = request->copy.source_buffer;
        natives[3] = request->copy.destination_buffer;
    } else if (request->kind != EVENT_POLL) {
        const bool draws = request->kind == EVENT_DRAW;
        natives[0] = draws ? request->draw.color_buffer : request->capture.frame.native;
        for (size_t i = 0; i < LOOKBACK_MAX_TEXTURES; i++)
            natives[1 + i] = (draws ? request->draw.textures : request->capture.textures)[i].native;
    }
}

/* A ticket whose slot is in use is passed over. */
static void *claim_slot(void)
{
    for (;;) {
        void *ticket = (void *)++latest_ticket; /* NOLINT(performance-no-int-to-ptr): a number */
        uintptr_t tag = slot_of(ticket)->tag;
        if (ticket && (tag % STAGES == DONE || tag % STAGES == WAITING) &&
            atomic_compare_exchange_strong(&slot_of(ticket)->tag, &tag, tag_of(ticket, WRITING)))
            return ticket;
    }
}

void *requests_add(const struct request *request)
{
    void *ticket = claim_slot();
    struct slot *slot = slot_of(ticket);
    void *natives[MOST_NATIVES] = {0};
    list_natives(request, natives);
    for (size_t i = 0; i < MOST_NATIVES; i++)
        slot->natives[i] = natives[i];
    slot->kind = request->kind;
    slot->request = *request;
    slot->tag = tag_of(ticket, WAITING);
    return ticket;
}

bool requests_take(void *ticket, enum event_kind kind, struct request *request)
{
    const struct slot *slot = slot_of(ticket);
    if (slot->kind != kind || !advance(ticket, WAITING, RUNNING))
        return false;
    *request = slot->request;
    return true;
}

void requests_finish(void *ticket)
{
    advance(ticket, RUNNING, DONE);
}

/* With null, whatever it names. */
static void forget_naming(const void *native)
{
    for (struct slot *slot = slots; slot < slots + LOOKBACK_UNITY_MAX_REQUESTS; slot++) {
        uintptr_t tag = slot->tag;
        if (tag % STAGES != WAITING)
            continue;
        bool named = !native;
        for (size_t i = 0; i < MOST_NATIVES; i++)
            named = named || slot->natives[i] == native;
        if (named)
            atomic_compare_exchange_strong(&slot->tag, &tag, tag - WAITING + DONE);
    }
}

void requests_forget_all(void)
{
    forget_naming(NULL);
}

void lookback_unity_forget_texture(void *native)
{
    if (native)
        forget_naming(native);
}

void lookback_unity_cancel(void *ticket)
{
    advance(ticket, WAITING, DONE);
}

lookback_result lookback_unity_ticket_state(void *ticket)
{
    const uintptr_t tag = slot_of(ticket)->tag;
    return tag == tag_of(ticket, WAITING) || tag == tag_of(ticket, RUNNING) ? LOOKBACK_PENDING
                                                                            : LOOKBACK_OK;
}
