"""Build Blender's materials, as trees of shader nodes."""

from typing import Any

import bpy

from dialforge.art.textures import texture
from dialforge.common.arrays import Array
from dialforge.engines.blender.session import new_image
from dialforge.spec.material import Material

_RELIEF_DEPTH = 0.025
_GRIME_REPEAT = 23.0
_RAYS_THROUGH_EACH_REFLECTED = 3.0


class Nodes:
    """Builds a node tree from nested calls. An input is a constant or another node's socket."""

    def __init__(self, owner: Any) -> None:
        if owner.node_tree is None:  # Blender 5 makes the tree by itself, and warns of this switch
            owner.use_nodes = True
        self.tree = owner.node_tree
        self.tree.nodes.clear()

    def add(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> Any:
        """Add a node with these inputs and settings, and return it."""
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[socket])
            else:
                node.inputs[socket].default_value = value
        return node

    def out(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> Any:
        """Add a node, and return its first output."""
        return self.add(kind, inputs, **settings).outputs[0]

    def math(self, operation: str, *operands: Any) -> Any:
        """Add a node that does arithmetic, and return its result."""
        return self.out("Math", dict(enumerate(operands)), operation=operation)


def _new_material() -> tuple[Any, Nodes]:
    material = bpy.data.materials.new("material")
    return material, Nodes(material)


def unlit_material(source: Material, exposure: Array) -> Any:
    """Return a material that shows its own colour at this exposure. Only the camera sees it, so it lights nothing."""
    material, nodes = _new_material()
    color = source.color if source.pattern == "none" else nodes.out("TexImage", image=new_image(texture(source)[0]))
    seen = nodes.add("LightPath").outputs["Is Camera Ray"]
    shown = nodes.out("VectorMath", {0: color, 1: (1 / exposure).tolist()}, operation="MULTIPLY")
    nodes.add("OutputMaterial", {0: nodes.out("Emission", {"Color": shown, "Strength": seen})})
    material.cycles.emission_sampling = "NONE"
    return material


def solid_material(source: Material) -> Any:
    """Return an ordinary lit material, with its pattern's colour and relief."""
    material, nodes = _new_material()
    inputs: dict[str | int, Any] = {
        "Base Color": (*source.color, 1),
        "Roughness": source.roughness,
        "Metallic": source.metallic,
    }
    if source.pattern != "none":
        color, height = texture(source)
        inputs["Base Color"] = nodes.out("TexImage", image=new_image(color))
        if height is not None:
            relief = nodes.out("TexImage", image=new_image(height))
            inputs["Normal"] = nodes.out("Bump", {"Height": relief, "Distance": _RELIEF_DEPTH})
    nodes.add("OutputMaterial", {0: nodes.out("BsdfPrincipled", inputs)})
    return material


def prop_material(source: Material, picture: Any | None, relief: Any | None, grime: Any) -> Any:
    """Return the material of a prop, given Blender images of its colour and its relief if it has any.

    Nothing real is evenly clean, so a grey picture of `grime` dulls it in patches.
    """
    material, nodes = _new_material()
    color = nodes.out("TexImage", image=picture) if picture else source.color
    where = nodes.out("VectorMath", {0: nodes.out("NewGeometry"), "Scale": 1 / _GRIME_REPEAT}, operation="SCALE")
    clean = nodes.out("TexImage", {"Vector": where}, image=grime, projection="BOX")
    inputs: dict[str | int, Any] = {
        "Base Color": nodes.out("VectorMath", {0: color, 1: clean}, operation="MULTIPLY"),
        "Roughness": nodes.math("DIVIDE", source.roughness, clean),
        "Metallic": source.metallic,
    }
    if relief:
        inputs["Normal"] = nodes.out("Bump", {"Height": nodes.out("TexImage", image=relief), "Distance": _RELIEF_DEPTH})
    nodes.add("OutputMaterial", {0: nodes.out("BsdfPrincipled", inputs)})
    return material


def face_material(albedo: float | Any, glow: Array | None = None) -> Any:
    """Return the material of a face whose albedo is a grey level or a Blender image.

    It is diffuse, and glows in proportion to its albedo, so the light that it sends is linear in that.
    """
    material, nodes = _new_material()
    is_grey = isinstance(albedo, float)
    color = (albedo, albedo, albedo, 1) if is_grey else nodes.out("TexImage", image=albedo, extension="EXTEND")
    shader = nodes.out("BsdfDiffuse", {"Color": color})
    if glow is not None:
        shown = nodes.out("VectorMath", {0: color[:3] if is_grey else color, 1: glow.tolist()}, operation="MULTIPLY")
        shader = nodes.out("AddShader", {0: shader, 1: nodes.out("Emission", {"Color": shown, "Strength": 1.0})})
        material.cycles.emission_sampling = "NONE"
    nodes.add("OutputMaterial", {0: shader})
    return material


def glass_materials(head_on: float, roughness: float) -> tuple[Any, Any]:
    """Return the upper and the lower sheet of thin glass. They do not refract, so they move nothing behind them.

    On a single sheet, only a few rays in a hundred would take the reflection, and at 8 samples the denoiser
    would wipe out the print under that noise. So the upper sheet reflects one ray in four and dims the others,
    and the lower one gives them their light back.
    """
    upper, nodes = _new_material()
    share = _reflectance(nodes, head_on)
    mirror = nodes.out("BsdfAnisotropic", {"Color": share, "Roughness": roughness})
    clear = nodes.out("BsdfTransparent", {"Color": nodes.math("MULTIPLY", share, _RAYS_THROUGH_EACH_REFLECTED)})
    nodes.add("OutputMaterial", {0: nodes.out("AddShader", {0: clear, 1: mirror})})

    lower, nodes = _new_material()
    share = _reflectance(nodes, head_on)
    dimmed = nodes.math("MULTIPLY", share, _RAYS_THROUGH_EACH_REFLECTED)
    restored = nodes.math("DIVIDE", nodes.math("SUBTRACT", 1.0, share), dimmed)
    nodes.add("OutputMaterial", {0: nodes.out("BsdfTransparent", {"Color": restored})})
    return upper, lower


def mirror_material(head_on: float, roughness: float) -> Any:
    """Return glass that mirrors as much as it should, and lets nothing through."""
    material, nodes = _new_material()
    mirror = nodes.out("BsdfAnisotropic", {"Color": _reflectance(nodes, head_on), "Roughness": roughness})
    nodes.add("OutputMaterial", {0: mirror})
    return material


def _reflectance(nodes: Nodes, head_on: float) -> Any:
    """Return a socket with the share that glass mirrors. It is `light.reflectance`, built from nodes."""
    grazing = nodes.add("LayerWeight", {"Blend": 0.5}).outputs["Facing"]
    return nodes.math("MULTIPLY_ADD", nodes.math("POWER", grazing, 5.0), 1 - head_on, head_on)


def glowing_material(radiance: tuple[float, ...]) -> Any:
    """Return a material that gives off this light."""
    material, nodes = _new_material()
    nodes.add("OutputMaterial", {0: nodes.out("Emission", {"Color": (*radiance, 1), "Strength": 1.0})})
    return material


def glowing_face_material(radiance: float) -> Any:
    """Return a material that gives off white light from its front alone."""
    material, nodes = _new_material()
    is_front = nodes.math("SUBTRACT", 1.0, nodes.add("NewGeometry").outputs["Backfacing"])
    nodes.add("OutputMaterial", {0: nodes.out("Emission", {"Strength": nodes.math("MULTIPLY", is_front, radiance)})})
    return material
