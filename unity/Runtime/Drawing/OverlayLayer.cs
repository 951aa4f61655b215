using System;
using UnityEngine;

namespace Lookback
{
    /// <summary>Draws one <see cref="Lookback.Layer"/> on the screen, in the clip, or both, while it is enabled.</summary>
    [AddComponentMenu("Lookback/Overlay Layer")]
    public sealed class OverlayLayer : MonoBehaviour
    {
        /// <summary>A higher order is drawn over a lower. Equals are drawn in the order in which they were enabled.</summary>
        public int Order;

        /// <summary>What it draws.</summary>
        public Layer Layer = new();

        /// <summary>A PNG or JPEG file, which becomes the layer's <see cref="Layer.Image"/>.</summary>
        [Header("Files, renamed to end in .bytes")]
        public TextAsset ImageFile;

        /// <summary>A PNG or JPEG file, which becomes the layer's <see cref="Layer.NormalMap"/>.</summary>
        public TextAsset NormalMapFile;

        /// <summary>A TrueType or OpenType file, which becomes the layer's <see cref="Layer.Font"/>.</summary>
        public TextAsset FontFile;

        [Header("Optional"), SerializeField, Tooltip("It is drawn by that, rather than over the screen and the clip.")]
        ExtraDraw _drawnBy;

        readonly Loaded<OverlayImage> _image = new(file => OverlayImage.Decode(file)), _normalMap = new(file => OverlayImage.Decode(file));
        readonly Loaded<OverlayFont> _font = new(file => OverlayFont.Decode(file));
        Overlay _owner;

        /// <summary>What draws it, or null for <see cref="Overlay.Shared"/>.</summary>
        public ExtraDraw DrawnBy
        {
            get => _drawnBy;
            set
            {
                _drawnBy = value;
                OnValidate();
            }
        }

        // Decodes the files that have changed.
        internal Layer Refresh()
        {
            if (Layer != null)
            {
                Layer.Image = _image.Update(ImageFile, Layer.Image);
                Layer.NormalMap = _normalMap.Update(NormalMapFile, Layer.NormalMap);
                Layer.Font = _font.Update(FontFile, Layer.Font);
            }
            return Layer;
        }

        void OnEnable()
        {
            Refresh();
            Join(_drawnBy != null ? _drawnBy.Overlay : Overlay.Shared);
        }

        void OnDisable() => Join(null);

        void OnValidate()
        {
            if (_owner != null)
                OnEnable();
        }

        void OnDestroy()
        {
            _image.Update(null, null);
            _normalMap.Update(null, null);
            _font.Update(null, null);
        }

        void Join(Overlay overlay)
        {
            if (overlay == _owner)
                return;
            _owner?.Remove(this);
            overlay?.Add(this);
            _owner = overlay;
        }

        // What was made of a file, kept until the file is another.
        sealed class Loaded<T> where T : class, IDisposable
        {
            readonly Func<byte[], T> _decode;
            TextAsset _file;
            T _made;

            public Loaded(Func<byte[], T> decode) => _decode = decode;

            // Returns what the layer should have. With no file, what a script gave it stays.
            public T Update(TextAsset file, T current)
            {
                file = file != null ? file : null;
                if (ReferenceEquals(file, _file))
                    return _made ?? current;
                _made?.Dispose();
                (_file, _made) = (file, file is null ? null : _decode(file.bytes));
                return _made;
            }
        }
    }
}
