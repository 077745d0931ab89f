# From the repository's root: docker build --file deploy/Dockerfile --tag toolyard .
FROM node:22-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build
RUN npm prune --omit=dev --ignore-scripts

# Nothing that runs is native code, so it can move to a smaller base.
FROM node:22-alpine
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json package.json
COPY --from=build /app/dist dist
RUN ln -s /app/dist/toolyard.js /usr/local/bin/toolyard && install -d -o node -m 700 /data
ENV NODE_ENV=production TOOLYARD_HOST=0.0.0.0 TOOLYARD_DATA_DIR=/data
# A number, so that Kubernetes can tell that it is not root.
USER 1000
EXPOSE 8080
ENTRYPOINT ["toolyard"]
CMD ["serve"]
