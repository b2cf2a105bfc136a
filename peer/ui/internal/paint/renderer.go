package paint

import (
	"fmt"
	"image"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"
)

// The shaders avoid textures and trigonometry where they can, because
// software OpenGL runs them for every pixel on the CPU.
const (
	shaderHead = `//kage:unit pixels
package main

func ink() vec3 { return vec3(29, 17, 53) / 255 }

// edge is the distance outside a rounded box, given its half size and radius.
func edge(p vec2, box vec3) float {
	q := abs(p) - box.xy + box.z
	return length(max(q, 0)) + min(max(q.x, q.y), 0) - box.z
}

func Fragment(dst vec4, src vec2, colour vec4, arg vec4) vec4 {`

	plainShader = `
	d := edge(src, arg.xyz)
	cover := clamp(0.5-d, 0, 1)
	core := clamp(0.5-d-abs(arg.w), 0, 1)
	rgb := mix(colour.rgb, ink(), (1-core)*step(0.001, arg.w))
	return vec4(rgb, 1) * (cover - core*step(arg.w, -0.001)) * colour.a
}`

	// arg.x is pixels for each unit of the field; arg.y grows the letter, in pixels.
	letteringShader = `
	p := src - 0.5
	f := fract(p - imageSrc0Origin())
	p += 0.5 - f
	upper := mix(imageSrc0UnsafeAt(p).a, imageSrc0UnsafeAt(p+vec2(1, 0)).a, f.x)
	lower := mix(imageSrc0UnsafeAt(p+vec2(0, 1)).a, imageSrc0UnsafeAt(p+1).a, f.x)
	field := mix(upper, lower, f.y)
	cover := clamp((field-0.75)*arg.x+arg.y+0.5, 0, 1) * min(field*50, 1)
	return vec4(colour.rgb, 1) * cover * colour.a
}`

	// Four samples, arg.x texels from the middle, keep a small emoji smooth.
	pictureShader = `
	sum := texel(src-arg.x) + texel(src+arg.x) + texel(src+vec2(arg.x, -arg.x)) + texel(src+vec2(-arg.x, arg.x))
	return sum * (colour.a / 4)
}

func texel(at vec2) vec4 {
	p := at - 0.5
	f := fract(p - imageSrc0Origin())
	p += 0.5 - f
	upper := mix(imageSrc0UnsafeAt(p), imageSrc0UnsafeAt(p+vec2(1, 0)), f.x)
	lower := mix(imageSrc0UnsafeAt(p+vec2(0, 1)), imageSrc0UnsafeAt(p+1), f.x)
	return mix(upper, lower, f.y)
}`

	// In these, arg.w is the size of a cell.
	checksMark = `
	soft := clamp((abs(fract(src*(0.5/arg.w)+0.25)-0.5)-0.25)*4*arg.w, -1, 1)
	mark := 0.5 + 0.5*soft.x*soft.y`
	stripesMark = `
	mark := clamp((abs(fract((src.x+src.y)*(0.5/arg.w))-0.5)-0.25)*1.4*arg.w+0.5, 0, 1)`
	dotsMark = `
	cell := fract(vec2(src.x+src.y, src.x-src.y)*(0.5/arg.w)) - 0.5
	mark := clamp((0.26-length(cell))*1.4*arg.w+0.5, 0, 1)`
	printMark = `
	return vec4(colour.rgb, 1) * (mark * clamp(0.5-edge(src, arg.xyz), 0, 1) * colour.a)
}`
	tileMark = `
	deeper := colour.rgb * (0.52 + 0.45*colour.rgb)
	return vec4(mix(colour.rgb, deeper, mark*0.85), 1) * (clamp(0.5-edge(src, arg.xyz), 0, 1) * colour.a)
}`

	// Squaring a unit complex number doubles its angle: four times makes 16 rays.
	backdropShader = `
	r := length(src) + 0.001
	z := vec2(src.x*arg.x-src.y*arg.y, src.x*arg.y+src.y*arg.x) / r
	z = vec2(z.x*z.x-z.y*z.y, 2*z.x*z.y)
	z = vec2(z.x*z.x-z.y*z.y, 2*z.x*z.y)
	z = vec2(z.x*z.x-z.y*z.y, 2*z.x*z.y)
	ray := clamp(z.x*z.y*r*arg.w/8+0.5, 0, 1)
	cell := fract(vec2(src.x+src.y, src.x-src.y)*0.7) - 0.5
	spot := clamp((r*0.011+arg.z*0.2-0.25-length(cell))*arg.w, 0, 1)
	rgb := mix(colour.rgb, vec3(1, 0.95, 0.8), ray*0.11)
	return vec4(mix(rgb, rgb*vec3(0.84, 0.76, 0.92), spot*0.7), 1)
}`
)

// sharedShader draws plain shapes and letters with one shader. They alternate all through a
// frame, and in a browser each change of shader is a dozen calls into WebGL.
const sharedShader = runtime.GOOS == "js"

// letterMark tells them apart. It is a letter's arg.z, where a shape has its radius.
const letterMark = -1

// Renderer puts canvases on the screen.
type Renderer struct {
	shaders [materials]*ebiten.Shader
	atlas   *ebiten.Image
	options ebiten.DrawTrianglesShaderOptions
}

// NewRenderer compiles the shaders.
func NewRenderer() (*Renderer, error) {
	findSystemFonts()
	p := &Renderer{atlas: ebiten.NewImageWithOptions(image.Rect(0, 0, atlasSize, atlasSize), &ebiten.NewImageOptions{Unmanaged: true})}
	bodies := [materials]string{
		plain: plainShader, lettering: letteringShader, pictured: pictureShader, backdrop: backdropShader, tiled: checksMark + tileMark,
		checked: checksMark + printMark, striped: stripesMark + printMark, dotted: dotsMark + printMark,
	}
	if sharedShader {
		bodies[plain] = "\n\tif arg.z < -0.5 {" + letteringShader + plainShader
	}
	for m, body := range bodies {
		if sharedShader && material(m) == lettering {
			continue
		}
		var err error
		if p.shaders[m], err = ebiten.NewShader([]byte(shaderHead + body)); err != nil {
			return nil, fmt.Errorf("compiling shader %d: %w", m, err)
		}
	}
	return p, nil
}

// Render draws the canvas's frame on screen.
func (p *Renderer) Render(screen ebiten.FinalScreen, c *Canvas) {
	for _, g := range c.font.atlas.fresh {
		p.atlas.SubImage(g.Rect).(*ebiten.Image).WritePixels(g.Pix)
	}
	c.font.atlas.fresh = nil
	for i, b := range c.batches {
		end := batch{vertex: len(c.vertices), index: len(c.indices)}
		if i+1 < len(c.batches) {
			end = c.batches[i+1]
		}
		p.options = ebiten.DrawTrianglesShaderOptions{}
		switch m := b.material; {
		case m == lettering, m == pictured, m == plain && sharedShader:
			p.options.Images[0] = p.atlas
		case m == backdrop:
			p.options.Blend = ebiten.BlendCopy // It is opaque, and blending costs.
		}
		screen.DrawTrianglesShader32(c.vertices[b.vertex:end.vertex], c.indices[b.index:end.index], p.shaders[b.material], &p.options)
	}
}
