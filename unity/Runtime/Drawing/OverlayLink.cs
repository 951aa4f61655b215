using System;
using System.Collections.Generic;
using Lookback.Native;

namespace Lookback
{
    // Keeps one of the library's overlays like an Overlay, for the screen or for a clip. Main thread.
    sealed class OverlayLink
    {
        readonly LayerPacker _packer = new();
        readonly OverlayLights _lights = new();
        readonly IntPtr _native;
        readonly LayerDestination _destination;
        bool _overfull;

        public OverlayLink(IntPtr native, LayerDestination destination) => (_native, _destination) = (native, destination);

        public TextureLender Textures { get; } = new();

        public bool IsEmpty => _packer.Count == 0;

        // A redaction is for the clip, whatever it says.
        public static bool GoesTo(Layer layer, LayerDestination destination) =>
            layer.Shape == LayerShape.Redaction ? destination == LayerDestination.Clip
            : layer.Destination == LayerDestination.Both || layer.Destination == destination;

        // The redactions, if any, go under the layers. Returns false unless those at least are in place.
        public bool Update(Overlay overlay, List<Layer> layers, List<PackedLayer> redactions)
        {
            bool wasEmpty = IsEmpty && !_overfull;
            Pack(layers, redactions, false);
            if (IsEmpty && wasEmpty)
                return true;
            _lights.Update(_native, overlay);
            bool isSet = _packer.Set(_native) == Result.Ok;
            if (!isSet && !_overfull)
            {
                Pack(layers, redactions, true);
                isSet = _packer.Set(_native) == Result.Ok;
                if (!isSet)
                    Messages.Warn($"An overlay's layers are left out. {Library.ErrorMessage}");
            }
            _overfull = !isSet;
            if (isSet)
                return true;
            Pack(null, redactions, false);
            return _packer.Set(_native) == Result.Ok;
        }

        void Pack(List<Layer> layers, List<PackedLayer> redactions, bool checkAll)
        {
            _packer.Clear();
            Textures.Begin();
            for (int i = 0; redactions != null && i < redactions.Count; i++)
                _packer.Add(redactions[i]);
            for (int i = 0; layers != null && i < layers.Count; i++)
            {
                Layer layer = layers[i];
                if (!GoesTo(layer, _destination) || !LayerCheck.HasPicture(layer) || ((checkAll || layer.Error != null) && !LayerCheck.Passes(layer)))
                    continue;
                bool hasTexture = layer.Texture != null && layer.Shape != LayerShape.Redaction;
                uint texture = hasTexture ? Textures.Place(layer) : 0;
                if (!hasTexture || texture != 0)
                    _packer.Add(layer, texture);
            }
        }
    }
}
