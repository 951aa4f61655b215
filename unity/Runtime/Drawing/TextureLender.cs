using Lookback.Native;
using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    // Lends layers' textures to the plug-in. It lends copies, because Unity frees a native pointer
    // without notice, as when it streams a texture or the game releases one.
    sealed class TextureLender
    {
        readonly Slot[] _slots = { new(), new(), new(), new() };
        long _round;
        bool _warned;

        public void Begin() => _round++;

        // Its number from 1, or zero if there is no room. A texture keeps its number, and a new one takes
        // the longest unused, since an event on its way may meet these layers with an earlier frame's textures.
        public uint Place(Layer layer)
        {
            TextureFlags flags = (layer.Premultiplied ? TextureFlags.Premultiplied : 0) | (layer.Opaque ? TextureFlags.Opaque : 0);
            int chosen = 0;
            for (int i = 0; i < _slots.Length; i++)
            {
                if (ReferenceEquals(_slots[i].Source, layer.Texture) && _slots[i].Flags == flags)
                {
                    _slots[i].Round = _round;
                    return (uint)i + 1;
                }
                if (_slots[i].Round < _slots[chosen].Round)
                    chosen = i;
            }

            Slot slot = _slots[chosen];
            if (slot.Round == _round)
            {
                if (!_warned)
                    Messages.Warn($"An overlay shows at most {LentTextures.Count} textures at once, so \"{layer.Texture.name}\" is left out. An OverlayImage does not count.");
                _warned = true;
                return 0;
            }
            (slot.Source, slot.Flags, slot.Round) = (layer.Texture, flags, _round);
            return (uint)chosen + 1;
        }

        // Copies those that were placed, in `commands`, or with null at once. That changes the render target.
        public LentTextures Lend(CommandBuffer commands)
        {
            LentTextures lent = default;
            for (int i = 0; i < _slots.Length; i++)
            {
                Slot slot = _slots[i];
                if (slot.Round != _round || !slot.Copy.Prepare(slot.Source.width, slot.Source.height, slot.Source, FrameColor.Default))
                    continue;
                if (commands != null)
                {
                    commands.Blit(slot.Source, slot.Copy.Texture);
                }
                else
                {
                    RenderTexture active = RenderTexture.active;
                    Graphics.Blit(slot.Source, slot.Copy.Texture);
                    RenderTexture.active = active;
                }
                lent.Set(i, new LentTexture
                {
                    Native = slot.Copy.Pointer,
                    Width = (uint)slot.Source.width,
                    Height = (uint)slot.Source.height,
                    Flags = slot.Flags | TextureFlags.BottomUp | (QualitySettings.activeColorSpace == ColorSpace.Linear ? TextureFlags.Linear : 0),
                });
            }
            return lent;
        }

        public void Release()
        {
            foreach (Slot slot in _slots)
            {
                slot.Copy.Release();
                (slot.Source, slot.Round) = (null, 0);
            }
        }

        sealed class Slot
        {
            public readonly Stage Copy = new();
            public Texture Source;
            public TextureFlags Flags;
            public long Round;
        }
    }
}
