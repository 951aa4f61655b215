using System;
using System.Collections.Generic;
using Lookback.Native;
using UnityEngine;

namespace Lookback
{
    // What one recorder draws into its clips: its overlay, and all redactions. Main thread.
    //
    // The library takes the layers when a frame reaches it, on another thread, and by then the game may be
    // frames ahead. So a redaction stays at each of its places until the frames from there have been taken.
    sealed class ClipOverlay
    {
        static readonly PackedLayer s_Whole = LayerPacker.Redaction(new Rect(0, 0, 1, 1), Color.black);

        readonly List<PackedLayer> _now = new(), _beforeRender = new(), _trail = new();
        readonly List<long> _lastFrames = new(); // of each in the trail
        OverlayLink _link;
        Overlay _overlay;
        bool _isChosen;
        Frame _view = new() { ShowsScreen = true }; // the latest
        int _beforeRenderFrame = -1;

        // The lookback_overlay, of which the recorder keeps a reference of its own.
        public IntPtr Handle { get; private set; }

        public Overlay Overlay
        {
            get => _isChosen ? _overlay : Overlay.Shared;
            set => (_overlay, _isChosen) = (value, true);
        }

        public void Open()
        {
            if (!PluginDevice.IsAvailable || Library.lookback_overlay_create(out IntPtr handle) != Result.Ok)
                return;
            (Handle, _link) = (handle, new OverlayLink(handle, LayerDestination.Clip));
            Application.onBeforeRender += BeforeRender;
        }

        public void Close()
        {
            if (_link == null)
                return;
            Application.onBeforeRender -= BeforeRender;
            _link.Textures.Release();
            Library.lookback_overlay_release(Handle);
            (Handle, _link) = (IntPtr.Zero, null);
        }

        // For the frame that is sent next. False drops it.
        public bool Prepare(in Frame frame, (long sent, long taken) progress)
        {
            if (_link == null)
                return false;
            Overlay overlay = Overlay;
            List<Layer> layers = overlay?.ListLayers();
            _now.Clear();
            // Until this frame is rendered, a texture has the last one's picture.
            if (_beforeRenderFrame >= Time.frameCount - 1 && HasView(frame))
            {
                foreach (PackedLayer box in _beforeRender)
                    _now.Add(box);
            }
            _view = frame;
            FindRedactions(layers, _now, true);
            ExtendTrail(progress.sent + 1, progress.taken);
            return _link.Update(overlay, layers, _trail);
        }

        public LentTextures Lend(in Frame frame) => _link.Textures.Lend(frame.Commands);

        // A script may move or disable a redaction between the rendering and the capture. This goes by the latest
        // frame's view, which may not be the next one's, so it says nothing.
        [BeforeRenderOrder(int.MaxValue)]
        void BeforeRender()
        {
            _beforeRender.Clear();
            _beforeRenderFrame = Time.frameCount;
            FindRedactions(Overlay?.ListLayers(), _beforeRender, false);
        }

        bool HasView(in Frame frame) =>
            frame.ShowsScreen == _view.ShowsScreen && frame.Camera == _view.Camera && frame.Stack == _view.Stack
            && (frame.ShowsScreen || frame.Camera != null || frame.Stack != null || frame.Texture == _view.Texture);

        void FindRedactions(List<Layer> layers, List<PackedLayer> boxes, bool warns)
        {
            RedactionFinder.Find(_view, boxes, warns);
            for (int i = 0; layers != null && i < layers.Count; i++)
            {
                if (layers[i].Shape == LayerShape.Redaction)
                    boxes.Add(LayerCheck.Passes(layers[i]) ? LayerPacker.Box(layers[i]) : s_Whole);
            }
        }

        void ExtendTrail(long frame, long taken)
        {
            for (int i = _trail.Count - 1; i >= 0; i--)
            {
                if (_lastFrames[i] <= taken)
                {
                    _trail.RemoveAt(i);
                    _lastFrames.RemoveAt(i);
                }
            }
            foreach (PackedLayer box in _now)
                Keep(box, frame);
            if (_trail.Count <= Library.MaxLayers)
                return;
            _trail.Clear();
            _lastFrames.Clear();
            Keep(s_Whole, frame);
        }

        void Keep(in PackedLayer box, long frame)
        {
            for (int i = 0; i < _trail.Count; i++)
            {
                if (LayerPacker.AreSameBox(_trail[i], box))
                {
                    _lastFrames[i] = frame;
                    return;
                }
            }
            _trail.Add(box);
            _lastFrames.Add(frame);
        }
    }
}
