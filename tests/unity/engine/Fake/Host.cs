using System;
using System.Runtime.InteropServices;

namespace UnityEngine.Fake
{
    // The native stand-in, tests/unity/host/host.h.
    public static unsafe partial class Host
    {
        const string Name = "unity-host";

        [DllImport(Name)] public static extern int unity_host_load(string path);
        [DllImport(Name)] public static extern void unity_host_unload();
        [DllImport(Name)] public static extern int unity_host_start(int renderer, uint flags);
        [DllImport(Name)] public static extern void unity_host_reset_device();
        [DllImport(Name)] public static extern void unity_host_stop();
        [DllImport(Name)] public static extern uint unity_host_create_texture(uint width, uint height, int format, uint samples);
        [DllImport(Name)] public static extern void unity_host_destroy_texture(uint texture);
        [DllImport(Name)] public static extern void unity_host_fill_texture(uint texture, byte* pixels);
        [DllImport(Name)] public static extern int unity_host_read_texture(uint texture, byte* pixels);
        [DllImport(Name)] public static extern IntPtr unity_host_native_texture(uint texture);
        [DllImport(Name)] public static extern IntPtr unity_host_native_render_buffer(uint texture);
        [DllImport(Name)] public static extern void unity_host_set_render_target(uint texture);
        [DllImport(Name)] public static extern void unity_host_issue_event(IntPtr callback, int eventId, IntPtr data);
        [DllImport(Name)] public static extern void unity_host_end_frame();
        [DllImport(Name)] public static extern void unity_host_wait();
        [DllImport(Name)] public static extern void unity_host_hold(int held);
        [DllImport(Name)] public static extern int unity_host_take_log(out int type, byte* text, uint capacity);
        [DllImport(Name)] public static extern int unity_host_take_broken_rule(byte* text, uint capacity);
    }
}
