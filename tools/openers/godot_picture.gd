# Shows scenes that Godot 3's editor has imported, and saves ../godot-FILE.png of each.
# Run by tools/open-exports, with: EX,EY,EZ,TX,TY,TZ FILE...
extends SceneTree


# The recipe's one step: Godot 3.2 leaves "Vertex Color, Use As Albedo" off.
func use_vertex_colours(node):
	if node is MeshInstance:
		for surface in node.mesh.get_surface_count():
			node.mesh.surface_get_material(surface).vertex_color_use_as_albedo = true
	for child in node.get_children():
		use_vertex_colours(child)


func add_camera(n):
	var camera = Camera.new()
	camera.fov = 45
	camera.far = 500
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color(0.63, 0.68, 0.74)
	camera.environment.ambient_light_color = Color(0.63, 0.68, 0.74)
	camera.environment.ambient_light_sky_contribution = 0
	root.add_child(camera)
	camera.look_at_from_position(Vector3(n[0], n[1], n[2]), Vector3(n[3], n[4], n[5]), Vector3.UP)
	camera.make_current()


func add_sun():
	var sun = DirectionalLight.new()
	sun.rotation_degrees = Vector3(-50, -50, 0)
	sun.light_energy = 0.8
	root.add_child(sun)


func _initialize():
	yield(self, "idle_frame")
	add_sun()
	for argument in OS.get_cmdline_args():
		if "," in argument:
			add_camera(argument.split_floats(","))
		elif argument.ends_with(".glb"):
			var scene = load("res://" + argument).instance()
			use_vertex_colours(scene)
			root.add_child(scene)
			for _frame in 3:
				yield(VisualServer, "frame_post_draw")
			var picture = root.get_texture().get_data()
			picture.flip_y()
			picture.save_png(ProjectSettings.globalize_path("res://") + "../godot-%s.png" % argument)
			scene.free()
	quit()
