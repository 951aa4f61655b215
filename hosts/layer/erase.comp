#version 450
// Takes the toast out of a copy of an image's corner. Pixels are compared as bits, in any format.

layout(local_size_x = 64) in;

// Three copies from `first_word` on: the corner as it is now, as it was before the toast covered
// it, and as the toast left it.
layout(binding = 0) buffer Corners {
    uint words[];
};

layout(push_constant) uniform Constants {
    uint first_word;
    uint pixel_count;
    uint words_per_pixel;
};

void main()
{
    if (gl_GlobalInvocationID.x >= pixel_count)
        return;
    uint now = first_word + gl_GlobalInvocationID.x * words_per_pixel;
    uint covered = now + pixel_count * words_per_pixel;
    uint painted = covered + pixel_count * words_per_pixel;
    for (uint i = 0; i < words_per_pixel; i++) {
        if (words[now + i] != words[painted + i])
            return; // the game has drawn here since
    }
    for (uint i = 0; i < words_per_pixel; i++)
        words[now + i] = words[covered + i];
}
