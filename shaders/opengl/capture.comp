// The capture pass for OpenGL 4.3 and OpenGL ES 3.1. It is dispatched once for the picture, and
// once more for the stamp. An overlay's tiles have a program of their own.

void main()
{
    unpack_constants();
#ifdef TILES
    write_tiles();
#else
    if (stamp.x == 0u)
        write_planes();
    else if (gl_LocalInvocationIndex == 0u)
        words[stamp.x] = stamp.y;
#endif
}
