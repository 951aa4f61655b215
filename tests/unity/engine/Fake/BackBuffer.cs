namespace UnityEngine.Fake
{
    // The screen as a texture of the host's, made only once a plug-in is to draw on it. Its top row comes
    // first, except on OpenGL.
    public static unsafe class BackBuffer
    {
        static Surface s_Surface;
        static Picture s_Stored, s_Upright;
        static bool s_IsDrawnOn;

        // What the player sees now, with the bottom row first. The next call overwrites it.
        public static Picture Shown
        {
            get
            {
                if (!s_IsDrawnOn || !s_Surface.IsCreated)
                    return Engine.Screen;
                s_Upright.CopyFrom(Read(s_Surface, s_Stored), SystemInfo.graphicsUVStartsAtTop);
                return s_Upright;
            }
        }

        internal static Surface Surface
        {
            get
            {
                Picture game = Engine.Screen;
                if (s_Surface == null || !s_Surface.IsCreated || s_Surface.Picture.Width != game.Width || s_Surface.Picture.Height != game.Height)
                {
                    s_Surface?.Release();
                    (s_Surface, s_IsDrawnOn) = (new Surface(game.Width, game.Height, Surface.EightBits(true)), false);
                    (s_Stored, s_Upright) = (new Picture(game.Width, game.Height), new Picture(game.Width, game.Height));
                }
                if (!s_IsDrawnOn)
                    s_Surface.Fill(game, SystemInfo.graphicsUVStartsAtTop);
                s_IsDrawnOn = true;
                return s_Surface;
            }
        }

        // What the GPU has in a texture, which may be more than Unity's own drawing put there.
        public static Picture Read(Surface surface, Picture stored = null)
        {
            stored ??= new Picture(surface.Picture.Width, surface.Picture.Height);
            fixed (byte* pixels = stored.Pixels)
                Engine.Require(Host.unity_host_read_texture(surface.HostTexture, pixels) != 0, "The host cannot read the texture");
            return stored;
        }

        internal static void BeginFrame() => s_IsDrawnOn = false;
    }
}
