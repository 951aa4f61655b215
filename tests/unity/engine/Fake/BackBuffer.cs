namespace UnityEngine.Fake
{
    // The screen as a texture of the host's, made only once a plug-in is to draw on it. Its top row comes
    // first, except on OpenGL.
    public static unsafe class BackBuffer
    {
        static Surface s_Surface;
        static bool s_IsDrawnOn;

        // What the player sees now, with the bottom row first.
        public static Picture Shown => s_IsDrawnOn && s_Surface.IsCreated ? Read(s_Surface, SystemInfo.graphicsUVStartsAtTop) : Engine.Screen;

        internal static Surface Surface
        {
            get
            {
                Picture game = Engine.Screen;
                if (s_Surface == null || !s_Surface.IsCreated || s_Surface.Picture.Width != game.Width || s_Surface.Picture.Height != game.Height)
                {
                    s_Surface?.Release();
                    (s_Surface, s_IsDrawnOn) = (new Surface(game.Width, game.Height, Surface.EightBits(true)), false);
                }
                if (!s_IsDrawnOn)
                    s_Surface.Fill(game, SystemInfo.graphicsUVStartsAtTop);
                s_IsDrawnOn = true;
                return s_Surface;
            }
        }

        // What the GPU has in a texture, which may be more than Unity's own drawing put there.
        public static Picture Read(Surface surface, bool flip = false)
        {
            Picture stored = new Picture(surface.Picture.Width, surface.Picture.Height), upright = new Picture(stored.Width, stored.Height);
            fixed (byte* pixels = stored.Pixels)
                Engine.Require(Host.unity_host_read_texture(surface.HostTexture, pixels) != 0, "The host cannot read the texture");
            upright.CopyFrom(stored, flip);
            return upright;
        }

        internal static void BeginFrame() => s_IsDrawnOn = false;
    }
}
