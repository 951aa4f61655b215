using System;
using System.Collections.Generic;
using Lookback.Native;
using UnityEngine;

namespace Lookback
{
    // Works out where the Redaction components lie in a frame. In doubt, it hides more.
    static class RedactionFinder
    {
        const string Copied = "a picture that has it is copied, and so shows it twice";

        static readonly Rect s_Whole = new(0, 0, 1, 1);
        static readonly Vector3[] s_Corners = new Vector3[4];
        static readonly List<Camera> s_Cameras = new();
        static Camera[] s_EnabledCameras = Array.Empty<Camera>();

        // From a render pipeline: the cameras that draw into this one's viewport and target, whatever their own are.
        public static Func<Camera, List<Camera>> StackOver { get; set; }

        static Rect WholeScreen => new(0, 0, Screen.width, Screen.height);

        public static void Find(in Frame view, List<PackedLayer> boxes, bool warns)
        {
            foreach (Redaction redaction in Redaction.Enabled)
            {
                string doubt = Place(redaction, view, boxes);
                if (doubt == null)
                    continue;
                boxes.Add(LayerPacker.Redaction(s_Whole, redaction.Color));
                if (warns && !redaction.HasWarned)
                    Messages.Warn($"The whole frame is hidden for the redaction \"{redaction.name}\", because {doubt}.");
                redaction.HasWarned |= warns;
            }
        }

        // Adds its boxes, or returns why it cannot.
        static string Place(Redaction redaction, in Frame view, List<PackedLayer> boxes)
        {
            if (redaction.transform is not RectTransform rectangle)
                return "it has no RectTransform";
            Canvas nearest = redaction.GetComponentInParent<Canvas>();
            if (nearest != null && !nearest.enabled)
                return null;
            if (!FindCorners(rectangle, redaction.Padding))
                return "its place is not a finite number";

            Canvas root = nearest != null ? nearest.rootCanvas : null;
            Camera own = root != null ? root.worldCamera : null;
            RenderMode mode = root != null ? root.renderMode : RenderMode.WorldSpace;
            ListCameras(view, own);
            if (!view.ShowsScreen && view.Camera == null && view.Stack == null && !AnyCameraDraws(view.Texture))
                return redaction.IgnoreOtherTextures ? null : "nothing says what the recorded texture shows";

            // With no camera, a camera canvas is an overlay. Those are in pixels, and drawn after all cameras.
            if (mode == RenderMode.ScreenSpaceOverlay || (mode == RenderMode.ScreenSpaceCamera && own == null))
            {
                // A render pipeline may draw them before it reports the end of a camera.
                if (RecentCopies.Spread(redaction, null))
                    return Copied;
                if (view.ShowsScreen)
                    Add(boxes, redaction, Bounds(s_Corners, WholeScreen), WholeScreen);
                return null;
            }

            int layers = LayerOf(redaction) | LayerOf(nearest) | LayerOf(root);
            foreach (Camera camera in s_Cameras)
            {
                if (mode == RenderMode.ScreenSpaceCamera ? camera != own : (camera.cullingMask & layers) == 0)
                    continue;
                string doubt = PlaceOverEachHost(camera, redaction, view, boxes);
                if (doubt != null)
                    return doubt;
            }
            return null;
        }

        static string PlaceOverEachHost(Camera camera, Redaction redaction, in Frame view, List<PackedLayer> boxes)
        {
            bool isStacked = false;
            foreach (Camera host in s_Cameras)
            {
                if (StackOver?.Invoke(host)?.Contains(camera) != true)
                    continue;
                isStacked = true;
                if (PlaceThrough(camera, host, redaction, view, boxes) is string doubt)
                    return doubt;
            }
            return isStacked ? null : PlaceThrough(camera, camera, redaction, view, boxes);
        }

        static string PlaceThrough(Camera camera, Camera host, Redaction redaction, in Frame view, List<PackedLayer> boxes)
        {
            RenderTexture target = host.targetTexture;
            Rect viewport = host.pixelRect, own = camera.pixelRect;
            Matrix4x4 projection = camera.projectionMatrix;
            // URP fits a stacked camera's perspective to its host's viewport.
            if (!camera.orthographic && (own.x, own.y, own.width, own.height) != (viewport.x, viewport.y, viewport.width, viewport.height))
                projection[0, 0] *= camera.aspect * viewport.height / viewport.width;
            if (!Project(projection * camera.worldToCameraMatrix, out Rect seen))
                return "a camera's matrix is not finite";
            if (!(seen.width > 0 && seen.height > 0))
                return null;
            if (camera.stereoEnabled)
                return "a stereo camera sees it";
            if (RecentCopies.Spread(redaction, target))
                return Copied;

            var pixels = new Rect(viewport.x + seen.x * viewport.width, viewport.y + seen.y * viewport.height,
                                  seen.width * viewport.width, seen.height * viewport.height);
            if (view.Stack != null && view.Stack.Contains(host))
                Add(boxes, redaction, seen, s_Whole);
            else if (view.Camera != null && target == view.Camera.targetTexture)
                Add(boxes, redaction, pixels, view.Camera.pixelRect);
            else if (view.ShowsScreen && target == null)
                Add(boxes, redaction, pixels, WholeScreen);
            else if (target != null && target == view.Texture)
                Add(boxes, redaction, pixels, new Rect(0, 0, target.width, target.height));
            else if (target != null && !redaction.IgnoreOtherTextures)
                return "a camera draws it into a texture, which could be shown anywhere";
            return null;
        }

        static int LayerOf(Component component) => component != null ? 1 << component.gameObject.layer : 0;

        static bool FindCorners(RectTransform rectangle, float padding)
        {
            Rect area = rectangle.rect;
            Matrix4x4 toWorld = rectangle.localToWorldMatrix;
            padding = Math.Max(padding, 0);
            // A RectTransform's size can be negative.
            float halfWidth = Math.Abs(area.width) / 2 + padding, halfHeight = Math.Abs(area.height) / 2 + padding;
            float sum = 0;
            for (int i = 0; i < 4; i++)
            {
                s_Corners[i] = toWorld.MultiplyPoint3x4(new Vector3(area.x + area.width / 2 + (i < 2 ? -halfWidth : halfWidth),
                                                                  area.y + area.height / 2 + (i is 1 or 2 ? halfHeight : -halfHeight), 0));
                sum += s_Corners[i].x + s_Corners[i].y + s_Corners[i].z;
            }
            return float.IsFinite(sum);
        }

        // The enabled ones, and those that a script may be rendering itself.
        static void ListCameras(in Frame view, Camera own)
        {
            if (s_EnabledCameras.Length < Camera.allCamerasCount)
                s_EnabledCameras = new Camera[2 * Camera.allCamerasCount];
            s_Cameras.Clear();
            for (int i = Camera.GetAllCameras(s_EnabledCameras) - 1; i >= 0; i--)
                s_Cameras.Add(s_EnabledCameras[i]);
            Include(own);
            Include(view.Camera);
            for (int i = 0; view.Stack != null && i < view.Stack.Count; i++)
                Include(view.Stack[i]);

            static void Include(Camera camera)
            {
                if (camera != null && !s_Cameras.Contains(camera))
                    s_Cameras.Add(camera);
            }
        }

        static bool AnyCameraDraws(Texture texture)
        {
            foreach (Camera camera in s_Cameras)
            {
                if (texture != null && camera.targetTexture == texture)
                    return true;
            }
            return false;
        }

        // The bounds of what a camera sees of the corners, in shares of its viewport from the bottom left.
        // What lies behind the near plane is cut off first, since it would be projected mirrored.
        static bool Project(in Matrix4x4 toClip, out Rect seen)
        {
            Span<Vector3> points = stackalloc Vector3[8];
            int count = 0;
            seen = default;
            for (int i = 0; i < 4; i++)
            {
                Vector3 first = s_Corners[i], second = s_Corners[(i + 1) % 4];
                Vector4 from = toClip * new Vector4(first.x, first.y, first.z, 1);
                Vector4 to = toClip * new Vector4(second.x, second.y, second.z, 1);
                if (!float.IsFinite(from.x + from.y + from.z + from.w))
                    return false;
                // A little nearer than the plane, because a canvas may lie exactly on it.
                float ahead = from.z + 1.01f * from.w, next = to.z + 1.01f * to.w;
                if (ahead > 0)
                    points[count++] = ToViewport(from, to, 0);
                if (ahead > 0 != next > 0)
                    points[count++] = ToViewport(from, to, ahead / (ahead - next));
            }
            if (count > 0)
                seen = Bounds(points[..count], s_Whole);
            return float.IsFinite(seen.width + seen.height);
        }

        static Vector3 ToViewport(Vector4 from, Vector4 to, float share)
        {
            float twiceW = 2 * (from.w + share * (to.w - from.w));
            return new Vector3(0.5f + (from.x + share * (to.x - from.x)) / twiceW, 0.5f + (from.y + share * (to.y - from.y)) / twiceW, 0);
        }

        // Cut to `frame` first, since a width that reaches far outside would lose the side that matters.
        static Rect Bounds(Span<Vector3> points, Rect frame)
        {
            float left = float.MaxValue, right = float.MinValue, bottom = left, top = right;
            foreach (Vector3 point in points)
            {
                float x = Math.Clamp(point.x, 0, frame.width), y = Math.Clamp(point.y, 0, frame.height);
                (left, right, bottom, top) = (Math.Min(left, x), Math.Max(right, x), Math.Min(bottom, y), Math.Max(top, y));
            }
            return new Rect(left, bottom, right - left, top - bottom);
        }

        // In shares of `frame`, and cut to it.
        static Rect Within(Rect area, Rect frame)
        {
            float left = Math.Clamp((area.x - frame.x) / frame.width, 0, 1);
            float right = Math.Clamp((area.x + area.width - frame.x) / frame.width, 0, 1);
            float bottom = Math.Clamp((area.y - frame.y) / frame.height, 0, 1);
            float top = Math.Clamp((area.y + area.height - frame.y) / frame.height, 0, 1);
            return new Rect(left, bottom, right - left, top - bottom);
        }

        static void Add(List<PackedLayer> boxes, Redaction redaction, Rect area, Rect frame)
        {
            Rect box = frame.width > 0 && frame.height > 0 ? Within(area, frame) : s_Whole;
            if (box.width > 0 && box.height > 0)
                boxes.Add(LayerPacker.Redaction(new Rect(box.x, 1 - box.y - box.height, box.width, box.height), redaction.Color));
        }
    }
}
