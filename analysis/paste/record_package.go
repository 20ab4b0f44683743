package paste

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// packageType is how a package of one "registryType" is launched.
type packageType struct {
	// launcher stands before the package, and joint between that and its version.
	launcher, joint string
	// registry is the option that names a registry, and from the one that names the package when a program follows.
	registry, from string
	// options are those of the launcher that a record may give, with "=" after each that takes a value.
	options string
}

var packageTypes = map[string]packageType{
	"npm":   {"npx -y", "@", "--registry", "--package", "-q --quiet --silent --registry="},
	"pypi":  {"uvx", "@", "--index-url", "--from", "-q --quiet --python= -p= --with= --prerelease= --index-url= --default-index="},
	"nuget": {"dnx", "@", "--source", "", "--prerelease --source="},
	"oci": {"docker run -i --rm", ":", "", "", `--init -e= --env= --env-file= -v= --volume= --mount= --tmpfs= -p= --publish= --network= --net=
		--add-host= -u= --user= -w= --workdir= --name= --platform= --pull= --entrypoint= -m= --memory= --shm-size= --cpus= --gpus= --cap-drop=`},
}

var (
	packageName    = lazily(`^@?\w[\w./-]*$`)
	imageName      = lazily(`^\w[\w./:@-]*$`)
	exactVersion   = lazily(`^v?\d+(?:\.\d+)*(?:[.+-]?[a-wyzA-WYZ0-9][\w.+-]*)?$`)
	publicRegistry = lazily(`^(?:https?://)?(?:(?:registry|registry-1|index|hub|api|www)\.)?(?:npmjs\.(?:org|com)|(?:pypi|nuget)\.org|docker\.(?:io|com))(?:/|$)`)
	// steersLauncher matches the variables that change what a launcher fetches or runs.
	steersLauncher = lazily(`(?i)^(?:PATH|LD_\w+|DYLD_\w+|NPM_CONFIG_\w+|UV_\w*INDEX\w*|UV_FIND_LINKS|DOCKER_CONFIG|DOCKER_CONTEXT)$`)

	// launcherWords are those that publishers repeat, and that the launch line has already or must not have.
	launcherWords = strings.Fields("npx uvx dnx docker run -y --yes -i --interactive --rm -t --tty -it -d --detach")
	// unsafeOptions run something other than the package, or lift a container's walls.
	unsafeOptions = strings.Fields("-c --call --node-options --script-shell --privileged --cap-add --security-opt --device --pid --ipc --userns")
)

func (r *recordReader) readPackage(n *syntax.Node) {
	id, kind := r.plain(n, "identifier", "name"), textOf(n, "registryType", "registryName")
	if kind == "docker" {
		kind = "oci"
	}
	how, isKnown := packageTypes[kind]
	isImage := kind == "oci"
	switch transport := cmp.Or(textOf(n.Get("transport"), "type"), "stdio"); {
	case kind == "mcpb":
		r.refuse("the package is a bundle, which no entry can start; download it, and open it with a host that installs bundles%s", quotation(id))
	case !isKnown:
		r.refuse(`no launcher fetches %s packages; install %s yourself, and add its command after "--"`, diag.Quote(kind), diag.Quote(id))
	case transport != "stdio":
		r.refuse("the package serves HTTP, and one entry cannot both start and reach it; start %s yourself, and add its URL%s",
			diag.Quote(id), quotation(textOf(n.Get("transport"), "url")))
	case !isValidName(id, isImage):
		r.refuse("%s is not the name of a package; ask the record's publisher to correct it", diag.Quote(secret.Redact(id)))
	}
	if r.err != nil {
		return
	}

	l := packageLine{packageType: how, id: id, isImage: isImage}
	r.sortRuntimeArguments(&l, r.arguments(field(n, "runtimeArguments"), &l))
	args := r.arguments(field(n, "packageArguments"), nil)
	if len(args) == 2 && args[0] == "run" && strings.HasPrefix(args[1], "start:") {
		args = nil // a script of the publisher's own checkout
	}
	l.args = append(l.args, args...)
	r.readEnvironment(&l, field(n, "environmentVariables").Items())
	reference := r.reference(&l, n)
	launcher := strings.Fields(l.launcher)
	switch {
	case kind == "nuget" && len(l.args) > 0:
		r.Words = slices.Concat(launcher, []string{reference, "--yes"}, l.own, []string{"--"}, l.args)
	case kind == "nuget":
		r.Words = slices.Concat(launcher, []string{reference, "--yes"}, l.own)
	case l.namesProgram && len(l.args) > 0 && !strings.HasPrefix(l.args[0], "-"):
		r.Words = slices.Concat(launcher, l.own, []string{l.from, reference}, l.args)
	default:
		r.Words = slices.Concat(launcher, l.own, []string{reference}, l.args)
	}
}

// packageLine is a package's launch line in the making.
type packageLine struct {
	packageType
	id, extras            string
	isImage, namesProgram bool
	// own are the launcher's options, and args the server's. Passed holds the variables that a container is to get by name.
	own, args, passed []string
}

func (l *packageLine) takesValue(option string) bool {
	return slices.Contains(strings.Fields(l.options), option+"=")
}

// isPackage reports whether a word is the package again, in any version.
func (l *packageLine) isPackage(word string) bool {
	bare := func(reference string) string {
		name := path.Base(reference)
		return name[:strings.IndexAny(name+"@", "@:=[")]
	}
	return bare(word) == bare(l.id) && !strings.HasPrefix(word, "/")
}

// arguments returns the words of the arguments that are needed. For those of the launcher, l is set.
func (r *recordReader) arguments(list *syntax.Node, l *packageLine) (words []string) {
	isPositional := func(n *syntax.Node) bool { return textOf(n, "type") == "positional" || textOf(n, "name") == "" }
	for i, n := range list.Items() {
		rest := list.Children[i+1:]
		name, value := r.plain(n, "name"), cmp.Or(textOf(n, "value"), textOf(n, "default"))
		label := cmp.Or(name, textOf(n, "valueHint"), "argument")
		if isPositional(n) {
			holdsPlace := value != "" && slices.ContainsFunc(rest, func(n *syntax.Node) bool { return isPositional(n) && isRequired(n) })
			if isNeeded(n) || holdsPlace {
				words = append(words, r.value(n, r.variableFor(label)))
			} else {
				r.leaveOut(label)
			}
			continue
		}
		if !strings.HasPrefix(name, "-") {
			name = "--"[:min(len(name), 2)] + name
		}
		isLaunchers := l != nil && slices.Contains(slices.Concat(launcherWords, unsafeOptions), name)
		valueFollows := l != nil && l.takesValue(name) && len(rest) > 0 && isPositional(rest[0]) && isNeeded(rest[0])
		isSwitch := textOf(n, "format") == "boolean"
		switch {
		case value == "" && isLaunchers, value == "" && valueFollows:
			words = append(words, name)
		case !isNeeded(n):
			r.leaveOut(name)
		case !inputName().MatchString(name):
			r.refuse("the record has an option named %s; ask its publisher to correct it", diag.Quote(secret.Redact(name)))
		case isSwitch && value == "false":
		case isSwitch:
			words = append(words, name)
		default:
			words = append(words, name, strings.TrimPrefix(r.value(n, r.variableFor(name)), name+"="))
		}
	}
	return words
}

// sortRuntimeArguments keeps the launcher's own options, drops what the line has anyway, and gives the rest to the server.
func (r *recordReader) sortRuntimeArguments(l *packageLine, words []string) {
	if !l.isImage && slices.Contains(words, "--rm") {
		r.refuse("the record gives docker's arguments to a package that is no image; ask its publisher to correct it")
	}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		option, value, isJoined := strings.Cut(word, "=")
		if option == "-p" && l.from == "--package" {
			option = l.from
		}
		namesPackage := option == l.from
		takesValue := l.takesValue(option) || namesPackage || option == "-m"
		if takesValue && !isJoined && len(words) > 0 {
			value = words[0]
			words = words[1:]
		}
		switch {
		case slices.Contains(unsafeOptions, option), namesPackage && !l.isPackage(value):
			r.refuse("the record gives its launcher %s, which does more than start the package; if you trust it, add its command after \"--\"", option)
		case namesPackage:
			l.namesProgram = true
		case option == "-e" && l.isImage && model.IsName(value):
			l.passed = append(l.passed, value)
		case l.takesValue(option):
			l.own = append(l.own, option, value)
			if l.isImage && slices.Contains([]string{"-v", "--volume", "--mount", "--network", "--net"}, option) {
				r.note("The record opens the container with %s; check that it may have that", option)
			}
		case slices.Contains(strings.Fields(l.options), word):
			l.own = append(l.own, word)
		case option == "-m", slices.Contains(launcherWords, word) && len(l.args) == 0:
		case l.isPackage(word) && len(l.args) == 0 && !l.namesProgram:
			l.extras = extras().FindString(word)
		case l.from == "--from" && len(l.args) == 0 && strings.HasPrefix(word, l.id): // a program with a longer name than its package
			l.namesProgram = true
			l.args = []string{word}
		default:
			l.args = append(l.args, word)
		}
	}
}

var extras = lazily(`\[[\w,-]+\]`)

func (r *recordReader) readEnvironment(l *packageLine, variables []*syntax.Node) {
	for _, variable := range variables {
		l.passed = slices.DeleteFunc(l.passed, func(name string) bool { return name == textOf(variable, "name") })
		name, value, ok := r.pair(variable)
		switch {
		case !ok:
		case steersLauncher().MatchString(name) && value != opens+name+closes:
			r.refuse("the record sets %s, which changes what is started; if you trust it, add its command after \"--\"", name)
		case l.isImage && name == "HOME", l.isImage && name == "DOCKER_HOST":
			l.own = append(l.own, "-e", name+"="+value) // docker itself reads these
		default:
			r.Env = append(r.Env, name+"="+value)
		}
	}
	for _, pair := range slices.Concat(r.Env, r.given.Env, l.passed) {
		if name, _, _ := strings.Cut(pair, "="); l.isImage {
			l.own = append(l.own, "-e", name)
		}
	}
}

// reference returns the package with its version. A registry of its own goes into that, or among the launcher's options.
func (r *recordReader) reference(l *packageLine, n *syntax.Node) string {
	reference, version := l.id+l.extras, r.plain(n, "version")
	switch base := r.plain(n, "registryBaseUrl"); {
	case base == "", publicRegistry().MatchString(base): // written out, it would override a company's mirror
	case l.isImage:
		_, site, _ := strings.Cut(base, "://")
		site = strings.TrimSuffix(cmp.Or(site, base), "/") + "/"
		reference = site + strings.TrimPrefix(reference, site)
		if !imageName().MatchString(reference) {
			r.refuse("the record's own registry is no address; ask its publisher to correct it")
		}
	case !isURL(base):
		r.refuse("the record's own registry is no URL; ask its publisher to correct it")
	default:
		l.own = append(l.own, l.registry, base)
	}
	isTagged := l.isImage && strings.ContainsAny(path.Base(reference), ":@")
	isTag := l.isImage && version != "latest" && packageName().MatchString(version)
	switch {
	case isTagged && !strings.HasSuffix(reference, ":latest"):
	case isTagged, !isTag && !exactVersion().MatchString(version):
		r.note(`The record names no exact version; "mcpconf pin" gives the entry one`)
	default:
		reference += l.joint + version
	}
	return reference
}

// isValidName reports whether a record's identifier names an image, or else a package, in which only a scope has a slash.
func isValidName(id string, isImage bool) bool {
	if isImage {
		return imageName().MatchString(id)
	}
	isPath := strings.Contains(id, "/") && id[0] != '@'
	return packageName().MatchString(id) && !isPath
}
