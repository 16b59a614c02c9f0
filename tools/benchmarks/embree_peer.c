#include "embree_peer.h"

#include "bench.h"
#include "faces.h"

#include <embree3/rtcore.h>

struct embree_peer {
    RTCDevice device;
    RTCScene scene;
    face_list faces;
};

embree_peer *embree_create(const islet_world *world) {
    embree_peer *peer = take(1, sizeof *peer);
    merged_face_list merged = merge_faces(world);
    peer->faces = (face_list){take(4 * merged.count, sizeof(face_vertex)), merged.count};
    for (size_t i = 0; i < merged.count; i++)
        write_face(peer->faces.vertices + 4 * i, merged.items[i].voxels, merged.items[i].face, 0);
    memory_free(merged.items);
    peer->device = rtcNewDevice("frequency_level=simd512");
    peer->scene = rtcNewScene(peer->device);
    rtcSetSceneBuildQuality(peer->scene, RTC_BUILD_QUALITY_HIGH);
    RTCGeometry mesh = rtcNewGeometry(peer->device, RTC_GEOMETRY_TYPE_QUAD);
    size_t corners = 4 * peer->faces.count;
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               peer->faces.vertices, 0, sizeof(face_vertex), corners);
    uint32_t *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4,
                                                16, peer->faces.count);
    for (size_t i = 0; i < corners; i++)
        indices[i] = (uint32_t)i;
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(peer->scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(peer->scene);
    if (rtcGetDeviceError(peer->device) != RTC_ERROR_NONE)
        give_up("Embree cannot build its scene");
    return peer;
}

void embree_destroy(embree_peer *peer) {
    rtcReleaseScene(peer->scene);
    rtcReleaseDevice(peer->device);
    memory_free(peer->faces.vertices);
    memory_free(peer);
}

const int embree_methods[EMBREE_METHODS] = {1, 4, 8, 16, EMBREE_STREAM};

/* Every width of packet has the same fields, each as an array. A single ray is a packet of one. */
#define FIELD(name) (offsetof(struct RTCRayHit, name) / sizeof(float))
enum { RAY_FIELDS = sizeof(struct RTCRayHit) / sizeof(float) };

typedef union ray_field {
    float number;
    uint32_t id;
} ray_field;

ALWAYS_INLINE void fill_packet(ray_field *packet, size_t width, ray_arrays rays, size_t first) {
    for (size_t i = 0; i < width; i++) {
        ray_field *own = packet + i;
        for (size_t axis = 0; axis < 3; axis++) {
            size_t from = axis * (size_t)rays.stride + first + i;
            own[(FIELD(ray.org_x) + axis) * width].number = rays.origins[from];
            own[(FIELD(ray.dir_x) + axis) * width].number = rays.directions[from];
        }
        own[FIELD(ray.tnear) * width].number = own[FIELD(ray.time) * width].number = 0;
        own[FIELD(ray.tfar) * width].number = INFINITY;
        own[FIELD(ray.flags) * width].id = 0;
        own[FIELD(ray.mask) * width].id = UINT32_MAX;
        own[FIELD(hit.geomID) * width].id = RTC_INVALID_GEOMETRY_ID;
    }
}

ALWAYS_INLINE void read_packet(const ray_field *packet, size_t width, float *times) {
    for (size_t i = 0; i < width; i++) {
        bool is_hit = packet[FIELD(hit.geomID) * width + i].id != RTC_INVALID_GEOMETRY_ID;
        times[i] = is_hit ? packet[FIELD(ray.tfar) * width + i].number : 0;
    }
}

ALWAYS_INLINE void trace_packets(RTCScene scene, struct RTCIntersectContext *context, size_t width,
                                 ray_arrays rays) {
    static const _Alignas(64) int valid[16] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                               -1, -1, -1, -1, -1, -1, -1, -1};
    _Alignas(64) ray_field packet[RAY_FIELDS * 16];
    for (size_t first = 0; first < (size_t)rays.count; first += width) {
        fill_packet(packet, width, rays, first);
        if (width == 1)
            rtcIntersect1(scene, context, (void *)packet);
        else if (width == 4)
            rtcIntersect4(valid, scene, context, (void *)packet);
        else if (width == 8)
            rtcIntersect8(valid, scene, context, (void *)packet);
        else
            rtcIntersect16(valid, scene, context, (void *)packet);
        read_packet(packet, width, rays.times + first);
    }
}

static void trace_as_stream(RTCScene scene, struct RTCIntersectContext *context, ray_arrays rays) {
    _Alignas(64) ray_field singles[MAX_EMBREE_RAYS][RAY_FIELDS];
    for (size_t i = 0; i < (size_t)rays.count; i++)
        fill_packet(singles[i], 1, rays, i);
    rtcIntersect1M(scene, context, (void *)singles, (unsigned)rays.count, sizeof *singles);
    for (size_t i = 0; i < (size_t)rays.count; i++)
        read_packet(singles[i], 1, rays.times + i);
}

/* Each width is compiled apart, so that handing the rays over costs as little as it can. */
void embree_trace(const embree_peer *peer, int method, ray_arrays rays) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = rays.is_coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT
                                     : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    if (method == 1)
        trace_packets(peer->scene, &context, 1, rays);
    else if (method == 4)
        trace_packets(peer->scene, &context, 4, rays);
    else if (method == 8)
        trace_packets(peer->scene, &context, 8, rays);
    else if (method == 16)
        trace_packets(peer->scene, &context, 16, rays);
    else
        trace_as_stream(peer->scene, &context, rays);
}
