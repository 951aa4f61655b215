using System;
using System.Collections.Generic;
using Lookback.Native;
using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    /// <summary>
    /// Layers and lights to draw on the screen, in clips, or into a render target. Use it on the main thread. Each draw and
    /// capture takes it as it then is.
    /// </summary>
    public sealed class Overlay : IDisposable
    {
        static Overlay s_Shared;

        readonly List<OverlayLayer> _components = new();
        readonly List<Layer> _listed = new();
        // For its layers for the screen. Each recorder has a link of its own.
        OverlayLink _link;
        uint _id;
        bool _warned;

        /// <summary>
        /// The one that is drawn on the screen at the end of each frame, after all captures, and by default into every
        /// recorder's clips. <see cref="OverlayLayer"/> components belong to it. Each run of the game starts with a new one.
        /// </summary>
        public static Overlay Shared
        {
            get
            {
                if (s_Shared == null)
                {
                    s_Shared = new Overlay();
                    GameLoop.AfterCaptures.Add(DrawShared);
                }
                if (Application.isPlaying && !Lifetime.HasQuit)
                    GameLoop.Run();
                return s_Shared;
            }
        }

        /// <summary>Drawn in order, over those of components. At most 1,024 in all.</summary>
        public List<Layer> Layers { get; } = new();

        /// <summary>The first four light its lit layers. With none, the <see cref="DistantLight"/> components do.</summary>
        public List<OverlayLight> Lights { get; } = new();

        /// <summary>Frees what drawing it has taken, as the end of Play mode does. Drawing it again takes that anew.</summary>
        public void Dispose()
        {
            if (_link == null)
                return;
            Lifetime.PlayEnding.Remove(Dispose);
            Plugin.lookback_unity_close_overlay(_id);
            _link.Textures.Release();
            _link = null;
        }

        internal void Add(OverlayLayer component) => _components.Add(component);

        internal void Remove(OverlayLayer component) => _components.Remove(component);

        // Those that are not hidden, until the next call.
        internal List<Layer> ListLayers()
        {
            // An insertion sort is stable, makes no garbage, and has next to nothing to do.
            for (int i = 1; i < _components.Count; i++)
            {
                for (int j = i; j > 0 && _components[j].Order < _components[j - 1].Order; j--)
                    (_components[j], _components[j - 1]) = (_components[j - 1], _components[j]);
            }
            _listed.Clear();
            foreach (OverlayLayer component in _components)
                Include(component.Refresh());
            foreach (Layer layer in Layers)
                Include(layer);
            return _listed;
        }

        internal bool HasScreenLayers()
        {
            foreach (Layer layer in ListLayers())
            {
                if (OverlayLink.GoesTo(layer, LayerDestination.Screen))
                    return true;
            }
            return false;
        }

        // Fills in the request's overlay and textures. False if there is nothing to draw.
        internal bool PrepareDraw(CommandBuffer commands, ref DrawRequest request)
        {
            if ((_link == null && !Open()) || !_link.Update(this, ListLayers(), null) || _link.IsEmpty)
                return false;
            (request.Overlay, request.Textures) = (_id, _link.Textures.Lend(commands));
            return true;
        }

        // With domain reload switched off, the last run's layers would still be there.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void BeginPlay()
        {
            GameLoop.AfterCaptures.Remove(DrawShared);
            s_Shared = null;
        }

        static void DrawShared()
        {
            if (!s_Shared.HasScreenLayers())
                return;
            CommandBuffer commands = PluginDevice.BeginCommands();
            if (commands.DrawOverlay(s_Shared))
                DrawingCommands.Execute(commands);
        }

        // To the library, a colour of all zeros is white.
        void Include(Layer layer)
        {
            if (layer != null && !layer.Hidden && (layer.Shape == LayerShape.Redaction || !(layer.Color.a <= 0 || layer.HasLostPicture())))
                _listed.Add(layer);
        }

        bool Open()
        {
            if (Plugin.lookback_unity_open_overlay(out _id, out IntPtr native) != Result.Ok)
            {
                if (!_warned)
                    Messages.Warn(Library.ErrorMessage);
                _warned = true;
                return false;
            }
            _link = new OverlayLink(native, LayerDestination.Screen);
            Lifetime.PlayEnding.Add(Dispose);
            return true;
        }
    }
}
