using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback.URP
{
    /// <summary>
    /// A URP camera with the rest of its stack, after post-processing and without overlay canvases. The renderer of the
    /// stack's last camera needs a <see cref="FrameSourceFeature"/>.
    /// </summary>
    public sealed class UrpFrameSource : IFrameSource
    {
        const int PatienceFrames = 120;

        static readonly List<UrpFrameSource> s_Attached = new();

        readonly Camera _camera;
        readonly List<Camera> _stack = new();
        FrameSink _sink;
        int _framesUnseen;

        /// <summary>Makes a source of that base camera. With null it follows Camera.main from scene to scene.</summary>
        public UrpFrameSource(Camera camera = null) => _camera = camera;

        Camera Camera => _camera is null ? Camera.main : _camera;

        /// <inheritdoc/>
        public void Attach(FrameSink sink)
        {
            _sink = SourceSlot.Claim(_sink, sink);
            _framesUnseen = 0;
            s_Attached.Add(this);
            GameLoop.Tick.Add(Watch);
        }

        /// <inheritdoc/>
        public void Detach()
        {
            GameLoop.Tick.Remove(Watch);
            s_Attached.Remove(this);
            _sink = null;
        }

        // Lists the sources that want the frame which `last` completes, and returns whether there are any.
        internal static bool Choose(Camera last, List<UrpFrameSource> chosen)
        {
            chosen.Clear();
            foreach (UrpFrameSource source in s_Attached)
            {
                if (!source.EndsWith(last))
                    continue;
                source._framesUnseen = int.MaxValue;
                if (source._sink.WantsFrame)
                    chosen.Add(source);
            }
            return chosen.Count > 0;
        }

        internal void Submit(Texture color, CommandBuffer commands) => _sink?.Submit(new Frame(color) { Commands = commands, Stack = _stack });

        // It asks the base camera, because the others' renderers need not have the feature.
        bool EndsWith(Camera last)
        {
            Camera camera = Camera;
            if (camera == null)
                return false;
            _stack.Clear();
            _stack.Add(camera);
            if (camera != last && CameraStacks.Over(camera) is List<Camera> stack)
            {
                foreach (Camera stacked in stack)
                {
                    if (stacked != null && stacked.isActiveAndEnabled)
                        _stack.Add(stacked);
                }
            }
            return _stack.Contains(last);
        }

        void Watch()
        {
            Camera camera = Camera;
            if (_framesUnseen < PatienceFrames && camera != null && camera.isActiveAndEnabled && ++_framesUnseen == PatienceFrames)
                Messages.Warn($"No frame has come from \"{camera.name}\". Add Lookback's Frame Source Feature to its URP renderer.");
        }
    }
}
