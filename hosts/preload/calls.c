#include "preload/calls.h"
#include "preload/agent.h"
#include "preload/wrappers.h"

#include <stddef.h>
#include <stdint.h>

#define AS_INFO(name, binding, role) {#name, BINDING_##binding, role},
const struct call_info calls[CALL_COUNT] = {EACH_CALL(AS_INFO)};

/* One swap can pass here several times, as when an overlay stands between us and the driver. */
static _Thread_local bool swap_is_handled;

static bool is_same(const char *left, const char *right)
{
    while (*left && *left == *right) {
        left++;
        right++;
    }
    return *left == *right;
}

enum call call_named(const char *name)
{
    enum call call = 0;
    while (call < CALL_COUNT && !(name && is_same(name, calls[call].name)))
        call++;
    return call;
}

static void *swap(enum binding binding, enum role role, any_function *next, PARAMETERS)
{
    if (swap_is_handled)
        return next(ARGUMENTS);
    const struct gl_hook *hook = agent_load();
    const enum swap_outcome outcome = hook ? hook->swap(binding, a, b) : SWAP_PASSED_ON;
    if (outcome == SWAP_DRAWN_ON && role == SWAPS_DAMAGE)
        c = d = NULL; /* no rectangles, which stands for the whole surface */
    swap_is_handled = outcome != SWAP_PASSED_ON;
    void *result = next(ARGUMENTS);
    swap_is_handled = false;
    /* After a failure, any call of ours would replace the error that the game is about to read. */
    if (outcome == SWAP_DRAWN_ON && (binding == BINDING_GLX || (uint32_t)(uintptr_t)result))
        hook->swapped(binding, a, b);
    return result;
}

void *call_through(enum call call, any_function *next, PARAMETERS)
{
    const enum binding binding = calls[call].binding;
    const enum role role = calls[call].role;
    if (role == SWAPS || role == SWAPS_DAMAGE)
        return swap(binding, role, next, ARGUMENTS);
    if (role == LOOKS_UP)
        return wrap(call_named(a), next(ARGUMENTS));

    const struct gl_hook *hook = agent_if_loaded();
    if (hook && role == DESTROYS_CONTEXT)
        hook->destroy_context(binding, a, b);
    if (hook && role == CLOSES_DISPLAY)
        hook->close_display(binding, a);
    void *result = next(ARGUMENTS);
    if (hook && role == CREATES_CONTEXT && result)
        hook->created_context(binding, result);
    return result;
}
